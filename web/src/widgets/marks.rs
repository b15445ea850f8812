//! How outcomes look. Each has its own word, so that none rests on colour.

use understudy_insight::{Mark, Verdict};
use understudy_protocol::Tone;
use yew::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub tone: Tone,
    pub icon: &'static str,
    pub word: &'static str,
}

impl Look {
    pub(crate) fn of(mark: Option<Mark>) -> Self {
        let Some(mark) = mark else {
            return Self { tone: Tone::Quiet, icon: "minus", word: "not in this play" };
        };
        let (tone, icon) = match mark {
            Mark::Ok => (Tone::Good, "check"),
            Mark::AlreadyDone => (Tone::Good, "done"),
            Mark::Changed => (Tone::Change, "changed"),
            Mark::Ignored => (Tone::Change, "close"),
            Mark::Rescued => (Tone::Change, "rescue"),
            Mark::Failed => (Tone::Bad, "close"),
            Mark::Unreachable => (Tone::Bad, "unplug"),
            Mark::NotSimulated => (Tone::Bad, "unknown"),
            Mark::Assumed => (Tone::Blind, "unknown"),
            Mark::Blind => (Tone::Blind, "blind"),
            Mark::When | Mark::Skipped => (Tone::Skip, "minus"),
            Mark::EmptyLoop => (Tone::Skip, "brackets"),
            Mark::Tags => (Tone::Quiet, "tag"),
            Mark::HostFailed | Mark::Ended => (Tone::Quiet, "ban"),
            Mark::RunOnce | Mark::RoleAlreadyRan => (Tone::Quiet, "copy"),
            Mark::NotNotified => (Tone::Quiet, "bell-off"),
            Mark::NotStarted | Mark::NotIncluded | Mark::NothingToRescue => (Tone::Quiet, "absent"),
        };
        Self { tone, icon, word: if mark == Mark::When { "when false" } else { mark.word() } }
    }

    pub(crate) fn of_verdict(verdict: Verdict) -> Self {
        let (tone, icon) = match verdict {
            Verdict::Predicted => (Tone::Good, "check"),
            Verdict::Forced => (Tone::Good, "done"),
            Verdict::Skipped => (Tone::Quiet, "minus"),
            Verdict::Unknown => (Tone::Blind, "unknown"),
            Verdict::Unsupported => (Tone::Blind, "blind"),
            Verdict::Phantom | Verdict::Missed | Verdict::Mispredicted => (Tone::Bad, "differs"),
        };
        Self { tone, icon, word: verdict.word() }
    }

    pub(crate) fn icon_class(self) -> String {
        format!("icon icon-{} toned {}", self.icon, tone_class(self.tone))
    }

    pub(crate) fn view(self) -> Html {
        html! {
            <span class={classes!("mark", tone_class(self.tone))}>
                {super::icon(self.icon)}<span class="clipped">{self.word}</span>
            </span>
        }
    }
}

pub(crate) fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "tone-good",
        Tone::Change => "tone-change",
        Tone::Bad => "tone-bad",
        Tone::Blind => "tone-blind",
        Tone::Skip => "tone-skip",
        Tone::Quiet => "tone-none",
    }
}
