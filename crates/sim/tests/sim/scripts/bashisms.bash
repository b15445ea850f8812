$ set -euo pipefail; false | true; echo dead
[exit 1]
$ false | true | (exit 3); echo "${PIPESTATUS[@]}"
1 0 3
$ x=abc; [[ $x == a* ]]; echo $?; [[ $x == "a*" ]]; echo $?; [[ -n $x && ! -e nothing || a > b ]]; echo $?; [[ 10 -gt 9 ]]; echo $?; [[ $u != x ]]; echo $?; [ a == a ]; echo $?
0
1
0
0
0
0
$ [[ v1.22 =~ ^v([0-9]+)\.([0-9]+)$ ]] && echo ${BASH_REMATCH[2]}; [[ abc =~ "a.c" ]]; echo $?; r='a.c'; [[ abc =~ $r ]]; echo $?
22
1
0
$ tr a-z A-Z <<< "hi there"; read a b <<< "1 2"; echo $b
HI THERE
2
$ cat <(echo a) <(echo b); while read l; do echo "<$l>"; done < <(seq 2)
a
b
<1>
<2>
$ echo {a,b}{1,2} {1..4} {c..a} {1..9..4} x{,y} {a} "{a,b}"
a1 a2 b1 b2 1 2 3 4 c b a 1 5 9 x xy {a} {a,b}
$ x=hello-world; echo ${x/l/L} ${x//l/L} ${x/#h/H} ${x/%d/D} ${x//[aeiou]} ${x:6} ${x:0:4} ${x: -3} ${x^^} ${#x}; n=x; echo ${!n}
heLlo-world heLLo-worLd Hello-world hello-worlD hll-wrld world hell rld HELLO-WORLD 11
hello-world
$ a=(one "two words" three); a+=(four); echo ${#a[@]} ${a[1]} ${a[-1]} $a; for x in "${a[@]}"; do echo "<$x>"; done; s=a; s+=b; echo $s
4 two words four one
<one>
<two words>
<three>
<four>
ab
$ for ((i = 0; i < 3; i++)); do echo $i; done; ((i > 2)) && echo big; let i+=2; echo $i $((2 ** 10))
0
1
2
big
5 1024
$ echo -e 'a\tb\x41\0101'; echo 'a\tb'; echo -n x; echo $'c\td\'s'
a	bAA
a\tb
xc	d's
$ function f { echo "$1"; }; f a; cat nothing &> e; cat e; cat nothing |& tr a-z A-Z
a
cat: nothing: No such file or directory
CAT: NOTHING: NO SUCH FILE OR DIRECTORY
$ echo 'v=1' > lib; source lib; echo $v $(< lib); source nothing; echo $?
1 v=1
/bin/bash: line 1: nothing: No such file or directory
1
$ cd nowhere; echo a > no/f; cat < nothing; echo $?
/bin/bash: line 1: cd: nowhere: No such file or directory
/bin/bash: line 1: no/f: No such file or directory
/bin/bash: line 1: nothing: No such file or directory
1
$ set -u; echo $missing; echo dead
/bin/bash: line 1: missing: unbound variable
[exit 127]
$ set -e; x=$(false; echo on); echo $x
on
$ case a in a) echo 1;& b) echo 2;; c) echo 3;; esac
1
2
$ f() { local a=1 b; declare c=2; echo $a$b$c; }; b=x; f; echo $b$c
12
x
$ (echo a; (echo b))
a
b
