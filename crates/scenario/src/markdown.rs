//! A scenario as a bug report in Markdown.

use understudy_engine::ANSIBLE_VERSION;
use understudy_text::{path, shell};

use crate::Scenario;

impl Scenario {
    /// `output` is what the run printed.
    pub fn to_markdown(&self, link: &str, output: &str) -> String {
        let mut parts = vec![format!("[Open this in Understudy](<{}>)", link.replace('>', "%3E"))];
        for (name, file) in &self.files {
            let language = match path::splitext(name).1 {
                ".yml" | ".yaml" => "yaml",
                ".ini" | ".cfg" => "ini",
                ".j2" => "jinja",
                _ => "text",
            };
            let ticks = ticks_for(name, 1);
            parts.push(format!("{ticks} {name} {ticks}"));
            parts.push(
                self.text(name).map_or(format!("{} bytes, not text.", file.content.len()), |it| {
                    fenced(language, it)
                }),
            );
        }
        let version = env!("CARGO_PKG_VERSION");
        parts.push(format!(
            "Output, simulated by Understudy {version} as ansible-core {ANSIBLE_VERSION}:"
        ));
        let command = shell::join(self.real_flags().to_arguments());
        parts.push(fenced("console", &format!("$ ansible-playbook {command}\n{output}")));
        parts.join("\n\n") + "\n"
    }
}

fn fenced(language: &str, text: &str) -> String {
    let fence = ticks_for(text, 3);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

/// More backticks than the text ever has in a row, so that it cannot close them.
fn ticks_for(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}
