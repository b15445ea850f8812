//! The playground's page. It shows what the worker says, and holds no logic of Ansible's.
//!
//! Data flows one way: a component changes the [`state::State`], a changed project goes to the
//! [`engine::Engine`], and what comes back changes the state again.

mod app;
mod browser;
mod editor;
mod engine;
mod examples;
mod files;
mod grid;
mod header;
mod hosts;
mod inspector;
mod layout;
mod lessons;
mod results;
mod state;
mod storage;
mod widgets;
mod workspace;

fn main() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    storage::theme::restore();
    yew::Renderer::<app::App>::new().render();
}
