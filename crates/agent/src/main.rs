//! The agent as a program of its own, small enough to build statically and send to hosts.

fn main() -> std::io::Result<()> {
    understudy_agent::serve()
}
