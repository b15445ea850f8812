$ set -euo pipefail; false | true; echo dead
$ false | true | (exit 3); echo "${PIPESTATUS[@]}"
$ x=abc; [[ $x == a* ]]; echo $?; [[ $x == "a*" ]]; echo $?; [[ -n $x && ! -e nothing || a > b ]]; echo $?; [[ 10 -gt 9 ]]; echo $?; [[ $u != x ]]; echo $?; [ a == a ]; echo $?
$ [[ v1.22 =~ ^v([0-9]+)\.([0-9]+)$ ]] && echo ${BASH_REMATCH[2]}; [[ abc =~ "a.c" ]]; echo $?; r='a.c'; [[ abc =~ $r ]]; echo $?
$ tr a-z A-Z <<< "hi there"; read a b <<< "1 2"; echo $b
$ cat <(echo a) <(echo b); while read l; do echo "<$l>"; done < <(seq 2)
$ echo {a,b}{1,2} {1..4} {c..a} {1..9..4} x{,y} {a} "{a,b}"
$ echo {01..03}
$ x=hello-world; echo ${x/l/L} ${x//l/L} ${x/#h/H} ${x/%d/D} ${x//[aeiou]} ${x:6} ${x:0:4} ${x: -3} ${x^^} ${#x}; n=x; echo ${!n}
$ a=(one "two words" three); a+=(four); echo ${#a[@]} ${a[1]} ${a[-1]} $a; for x in "${a[@]}"; do echo "<$x>"; done; s=a; s+=b; echo $s
$ for ((i = 0; i < 3; i++)); do echo $i; done; ((i > 2)) && echo big; let i+=2; echo $i $((2 ** 10))
$ echo -e 'a\tb\x41\0101'; echo 'a\tb'; echo -n x; echo $'c\td\'s'
$ function f { echo "$1"; }; f a; cat nothing &> e; cat e; cat nothing |& tr a-z A-Z
$ echo 'v=1' > lib; source lib; echo $v $(< lib); source nothing; echo $?
$ cd nowhere; echo a > no/f; cat < nothing; echo $?
$ set -u; echo $missing; echo dead
$ set -e; x=$(false; echo on); echo $x
$ case a in a) echo 1;& b) echo 2;; c) echo 3;; esac
$ f() { local a=1 b; declare c=2; echo $a$b$c; }; b=x; f; echo $b$c
$ (echo a; (echo b)); ( (echo c) )
