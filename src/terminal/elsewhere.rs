//! A system without Unix signals, where the console's closing ends the process by itself.

pub fn watch(_: crate::host::Post) -> std::io::Result<()> {
    Ok(())
}

pub fn pass_on_signal() {}

pub fn suspend() {}

pub fn wait_for_signal() -> std::io::Result<()> {
    loop {
        std::thread::park();
    }
}

pub fn allow_many_files() {}
