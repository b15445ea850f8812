//! Marks follow what was really read, and conditions explain themselves.

use itertools::Itertools;
use understudy_value::{Data, Evaluation, FileName, Map, Marks, Operand, Span, Value, map};

use crate::{rows, variables, with_templar, written};

fn withheld_task() -> Span {
    Span::new(FileName::new("site.yml"), 2, 3)
}

fn scope() -> Map {
    let made_up = |value: Value| value.marked(Marks::MADE_UP).at(withheld_task());
    let mut scope =
        variables("{alias: '{{ probe }}', laundered: 'v{{ probe.stdout }}', port: '80'}");
    let probe = map! {
        "skipped" => true,
        "failed" => made_up(false.into()),
        "rc" => made_up(0.into()),
        "stdout" => made_up("".into()),
        "stdout_lines" => made_up(Vec::<Value>::new().into()),
    };
    scope.set("probe", probe);
    scope.set("sealed", Data::Vaulted("terces".into()));
    scope.set("login", map! { "user" => "bob", "password" => Data::Vaulted("terces".into()) });
    scope
}

#[test]
fn marks_follow_what_was_read() {
    let wrong = rows(include_str!("marks.txt")).filter_map(|(template, expected)| {
        let (value, notes) =
            with_templar(&scope(), |t| (t.resolve(&written(template)).unwrap(), t.take_notes()));
        let marked = value.find_marked(Marks::CONTAGIOUS);
        let mark = match marked {
            None => "clean",
            Some(it) if it.marks.contains(Marks::SECRET) && notes.read_secret => "secret",
            Some(it) if it.span == withheld_task() => "made up",
            Some(_) => "marked, with its source lost",
        };
        let inside = marked.is_some() && !value.marks.intersects(Marks::CONTAGIOUS);
        let reads = notes.blind_reads.iter().map(|read| &read.expression).join(", ");
        let seen = format!("{mark}{}; {reads}", if inside { " inside" } else { "" });
        (seen.trim_end_matches("; ") != expected).then(|| format!("{template} => {seen}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

fn outline(evaluation: &Evaluation, depth: usize) -> String {
    let operand = match &evaluation.operand {
        Operand::Value(value) => value.repr(),
        other => format!("{other:?}"),
    };
    let Evaluation { text, operator, .. } = evaluation;
    let line = format!("{}{text} [{operator}] {operand}\n", "  ".repeat(depth));
    line + &evaluation.parts.iter().map(|part| outline(part, depth + 1)).join("")
}

#[test]
fn a_condition_gives_the_value_of_each_part() {
    let condition =
        "(nope is not defined or nope) and (port | int) + 1 not in [81] and probe.rc == 0";
    let (held, evaluation) = with_templar(&scope(), |t| t.condition(&written(condition), true));
    assert!(!held.unwrap());
    let expected = "\
(nope is not defined or nope) and (port | int) + 1 not in [81] and probe.rc == 0 [and] False
  (nope is not defined or nope) and (port | int) + 1 not in [81] [and] False
    nope is not defined or nope [or] True
      nope is not defined [is not defined] True
        nope [] Undefined
      nope [] NotEvaluated
    (port | int) + 1 not in [81] [not in] False
      (port | int) + 1 [+] 81
        port | int [| int] 80
          port [] '80'
        1 [] 1
      [81] [] [81]
  probe.rc == 0 [==] NotEvaluated
    probe.rc [] NotEvaluated
    0 [] NotEvaluated
";
    assert_eq!(outline(&evaluation.unwrap(), 0), expected);
}
