//! What Cargo cannot work out for itself.

/// Bytes. Linux and macOS give the main thread this much, and the parsers' depth limits count on it. Windows gives 1 MB.
const MAIN_STACK: u32 = 8 << 20;
const ICON: &str = "packaging/windows/fescue.ico";

fn main() {
    // The examples and assets are embedded by folder, so a file added there must rebuild the crate.
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=assets");

    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{MAIN_STACK}");
    } else if target.contains("windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{MAIN_STACK}");
    }
    if target.contains("windows") {
        println!("cargo::rerun-if-changed={ICON}");
        // A machine with no resource compiler still gets a program.
        if let Err(error) = winresource::WindowsResource::new().set_icon(ICON).compile() {
            println!("cargo::warning=fescue.exe will have no icon: {error}");
        }
    }
}
