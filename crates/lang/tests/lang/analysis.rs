//! What a template reads, without running it.

use understudy_lang::Analysis;
use understudy_value::Value;

#[test]
fn locals_are_not_variables() {
    let text = "\
{% import 'lib.j2' as lib %}
{% for user in users if user.uid > floor %}
{{ lib.show(user, loop.index) }} {{ app['tls'].key | default(lookup('file', 'key.pem')) }}
{% endfor %}
{{ user }} {{ probe.stdout.split()[at] }}";
    let analysis = Analysis::of_file("t.j2", text).unwrap();
    let reads: Vec<_> = (analysis.reads.iter())
        .map(|read| format!("{} {} {:?} {}", read.span, read.variable, read.path, read.operator))
        .collect();
    let expected = [
        "t.j2:2:16 users [] ",
        "t.j2:2:36 floor [] >",
        "t.j2:3:37 app ['tls', 'key'] | default",
        "t.j2:5:4 user [] ",
        "t.j2:5:15 probe ['stdout'] .split()",
        "t.j2:5:36 at [] []",
    ];
    assert_eq!(reads, expected);
    assert_eq!(analysis.lookups, [("file".into(), vec![Value::from("key.pem")])]);
    assert_eq!(analysis.files, ["lib.j2".into()]);
}
