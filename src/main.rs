fn main() -> std::process::ExitCode {
    fescue::cli::main()
}
