//! The targets under libFuzzer. scripts/fuzz builds and runs it.
//!
//! With no arguments it lists the targets. Otherwise they are a target, its folder, and then libFuzzer's own.

mod code;
mod input;
mod mutate;
mod seeds;
mod targets;

use input::Dice;
use std::ffi::{CString, c_char, c_int, c_uint};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use targets::{TARGETS, Target};

unsafe extern "C" {
    fn LLVMFuzzerRunDriver(
        count: *mut c_int,
        arguments: *mut *const *const c_char,
        run: extern "C" fn(*const u8, usize) -> c_int,
    ) -> c_int;
    fn LLVMFuzzerMutate(data: *mut u8, size: usize, most: usize) -> usize;
}

struct Run {
    target: &'static Target,
    folder: PathBuf,
    words: Vec<String>,
}

static RUN: OnceLock<Run> = OnceLock::new();
/// The place and the message of this input's first panic, on any thread, caught or not.
static PANIC: Mutex<Option<(String, String)>> = Mutex::new(None);

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [program, name, folder, own @ ..] = &arguments[..] else {
        return TARGETS.iter().for_each(|target| println!("{}", target.name));
    };
    let target = TARGETS.iter().find(|target| target.name == name).expect("there is no such target");
    let (root, folder) = (Path::new("."), PathBuf::from(folder));
    for part in ["corpus", "findings", "scratch"] {
        fs::create_dir_all(folder.join(part)).unwrap();
    }
    for seed in seeds::seeds(target, &seeds::texts(root), root) {
        fs::write(folder.join(format!("corpus/seed-{:x}", Dice::new(&seed).below(usize::MAX))), seed).unwrap();
    }
    RUN.get_or_init(|| Run { target, folder, words: seeds::words(target, root) });
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|it| format!("{}-{}", it.file().replace('/', "-"), it.line()));
        PANIC.lock().unwrap().get_or_insert((place.unwrap_or_default(), panic.to_string()));
    }));

    let first = [program.clone(), format!("-max_len={}", seeds::MOST_BYTES)];
    let strings: Vec<_> = first.iter().chain(own).map(|it| CString::new(&**it).unwrap()).collect();
    let pointers: Vec<_> = strings.iter().map(|it| it.as_ptr()).chain([std::ptr::null()]).collect();
    // SAFETY: the list ends in a null, and outlives the call.
    std::process::exit(unsafe { LLVMFuzzerRunDriver(&mut (strings.len() as c_int), &mut pointers.as_ptr(), run) });
}

/// A panic does not end the run, which would then find the same one again. The shortest input for each is kept.
extern "C" fn run(data: *const u8, size: usize) -> c_int {
    // SAFETY: libFuzzer lends so many bytes for the call.
    let input = unsafe { std::slice::from_raw_parts(data, size) };
    let Run { target, folder, .. } = RUN.get().unwrap();
    _ = std::panic::catch_unwind(|| (target.run)(input, &folder.join("scratch")));
    let Some((place, message)) = PANIC.lock().unwrap().take() else { return 0 };
    let file = folder.join(format!("findings/panic-{place}"));
    if !fs::metadata(&file).is_ok_and(|known| known.len() < size as u64) {
        eprintln!("{message}");
        fs::write(file, input).unwrap();
    }
    -1
}

#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerCustomMutator(data: *mut u8, size: usize, most: usize, seed: c_uint) -> usize {
    let mut dice = Dice::new(seed);
    if dice.below(4) == 0 {
        // SAFETY: they are libFuzzer's own arguments.
        return unsafe { LLVMFuzzerMutate(data, size, most) };
    }
    // SAFETY: the buffer has room for `most` bytes, of which `size` are the input.
    let mut text = unsafe { std::slice::from_raw_parts(data, size) }.to_vec();
    mutate::mutate(&mut text, &RUN.get().unwrap().words, &mut dice);
    text.truncate(most);
    // SAFETY: as above.
    unsafe { data.copy_from(text.as_ptr(), text.len()) };
    text.len()
}
