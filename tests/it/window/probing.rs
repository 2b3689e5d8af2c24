//! Pointing at values.

use super::driver::{CTRL, Window, is_near};
use crate::support::Folder;
use eframe::egui::{Key, Modifiers, vec2};

const SHADER: &str = "\
void main() {
    float quarter = 0.25;
    float mixed = quarter * 2.0 + 0.25;
    float total = 0.0;
    for (int i = 1; i <= 3; i++) total += 0.1 * float(i);
    float across = sin(gl_FragCoord.x * 0.37) * gl_FragCoord.y;
    vec3 colour = vec3(1.0, 0.0, 0.0);
    colour.b = mixed + 0.25;
    gl_FragColor = vec4(colour, 1.0);
}
";
const ALT_SHIFT: Modifiers = Modifiers::ALT.plus(Modifiers::SHIFT);
const MAGENTA: [f32; 3] = [1.0, 0.0, 1.0];

fn open() -> (Folder, Window) {
    let folder = Folder::with(&[("a.frag", SHADER)]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour(MAGENTA);
    (folder, window)
}

fn shows_gray(window: &Window, gray: f32) -> bool {
    shows(window, [gray; 3])
}

/// Whether a pin or a line has a picture of this colour.
fn shows(window: &Window, colour: [f32; 3]) -> bool {
    let miniatures = window.textures_named("miniature");
    miniatures.iter().map(|it| it.pixels()[0]).any(|it| is_near([it.r(), it.g(), it.b()], colour))
}

#[test]
fn the_probe_follows_the_caret_and_grows_and_shrinks() {
    let (_folder, mut window) = open();
    window.select("quarter * 2.0", 0);
    window.press(CTRL, Key::G);
    window.until_colour([0.25; 3]);
    window.press(ALT_SHIFT, Key::ArrowRight);
    window.until_colour([0.5; 3]);
    window.press(ALT_SHIFT, Key::ArrowRight);
    window.until_colour([0.75; 3]);
    window.press(ALT_SHIFT, Key::ArrowLeft);
    window.until_colour([0.5; 3]);
    // Half of an expression snaps to the whole of it.
    window.select("2.0 + 0.25", 7);
    window.until_colour([0.75; 3]);
    window.click("Colour");
    window.until_colour(MAGENTA);
    assert_eq!(window.text(), SHADER);
}

#[test]
fn the_list_the_watch_field_and_the_picks_choose_the_value() {
    let (_folder, mut window) = open();
    window.select("total +=", 0);
    window.click("Grayscale");
    window.until_colour([0.6; 3]);
    window.click("Iteration");
    window.click("First iteration");
    window.until_colour([0.1; 3]);

    window.click("Variable");
    window.click("mixed");
    window.until_colour([0.75; 3]);

    window.select("across", 0);
    window.enter("Watch", "total - quarter");
    window.until_colour([0.35; 3]);
    window.enter("Watch", "nonsense");
    window.until_says("`nonsense`");
}

#[test]
fn the_window_and_the_command_line_read_the_same_values() {
    let (folder, mut window) = open();
    window.select("across", 0);
    window.press(CTRL, Key::G);
    let picture = window.rect("Picture");
    let size = format!("{}x{}", picture.width(), picture.height());
    for (x, y) in [(17u16, 40u16), (301, 222)] {
        window.harness.hover_at(picture.left_bottom() + vec2(f32::from(x) + 0.5, -f32::from(y) - 0.5));
        let prefix = format!("pixel {x}, {y}: ");
        // The label of a small first frame has a second line, and so is no number.
        let read = |window: &Window| window.words().iter().find_map(|words| words.strip_prefix(&prefix)?.parse().ok());
        window.until("the value shows at full size", |window| read(window).is_some());
        let shown: f32 = read(&window).unwrap();
        let at = format!("{x},{y}");
        let printed =
            folder.ok(&["probe", "a.frag", "--line", "6", "--expr", "across", "--size", &size, "--at", &at, "--json"]);
        let printed: serde_json::Value = serde_json::from_str(&printed).unwrap();
        assert_eq!(shown, printed["value"][0].as_f64().unwrap() as f32);
        assert!((shown - ((f32::from(x) + 0.5) * 0.37).sin() * (f32::from(y) + 0.5)).abs() < 0.05);
    }
}

#[test]
fn a_pin_follows_its_code_through_edits() {
    let (folder, mut window) = open();
    window.select("mixed =", 0);
    window.press(Modifiers::NONE, Key::F9);
    window.until("the pin shows", |window| shows_gray(window, 0.75));
    window.click("Colour");

    folder.write("a.frag", format!("// moved down\n\n{}", SHADER.replace("quarter = 0.25", "quarter = 0.5 * 0.25")));
    window.until("the pin follows", |window| shows_gray(window, 0.5));
    window.click("Pinned mixed");
    window.until_colour([0.5; 3]);
    window.click("Unpin mixed");
    assert!(!window.says("Pinned mixed"));
}

#[test]
fn xray_pictures_each_assignment_and_muting_edits_nothing() {
    let (_folder, mut window) = open();
    window.click("X-ray");
    window.until("the lines have pictures", |window| [0.25, 0.75, 0.6].iter().all(|&gray| shows_gray(window, gray)));
    window.select("colour.b", 0);
    window.press(CTRL | Modifiers::SHIFT, Key::M);
    window.until_colour([1.0, 0.0, 0.0]);
    assert_eq!(window.text(), SHADER);
    window.command("Unmute all");
    window.until_colour(MAGENTA);
}

#[test]
fn xray_shows_a_vector_as_its_own_colour() {
    let shader = "void main() {\n vec2 centre = vec2(0.5, 0.4);\n gl_FragColor = centre.xxxx;\n}\n";
    let folder = Folder::with(&[("a.frag", shader)]);
    let mut window = Window::open(&folder, "a.frag");
    window.click("X-ray");
    window.until("the line has its picture", |window| shows(window, [0.5, 0.4, 0.0]));
}

#[test]
fn the_legend_names_undrawn_pixels_only_when_there_are_some() {
    // Both use the camera, and the first covers the picture all the same.
    let vertex = |spread: f32| {
        format!(
            "varying float testValue;\nvoid main() {{\n testValue = {spread:?} / 100.0;\n \
             gl_Position = vec4(position.xy * {spread:?}, 1e-6 * modelViewMatrix[3].z, 1.0);\n}}"
        )
    };
    let folder = Folder::with(&[("a.vert", &vertex(50.0)), ("a.frag", &super::driver::solid("1.0, 0.0, 1.0"))]);
    let mut window = Window::open(&folder, "a.vert");
    window.until_colour(MAGENTA);
    window.click("Grayscale");
    window.until_colour([0.5; 3]);
    assert!(window.says("testValue") && !window.says("nothing drawn"));
    folder.write("a.vert", vertex(0.5));
    window.until_says("nothing drawn");
}

#[test]
fn find_first_nan_goes_to_the_line_that_makes_it() {
    let (folder, mut window) = open();
    window.command("Find first NaN");
    window.until_says("No NaN is made");
    let spoiled = SHADER.replace("quarter * 2.0", "sqrt(100.0 - gl_FragCoord.x)");
    folder.write("a.frag", spoiled.replace("vec4(colour, 1.0)", "vec4(colour.brg * vec3(0, 1, 0), 1.0)"));
    // The file may have been read while it was still empty, and a search needs a shader that runs.
    window.until("the new text runs", |window| {
        window.pixel(0.5, 0.5).is_some_and(|it| it[1] == 255) && window.says("No problems")
    });
    window.command("Find first NaN");
    window.until_says("The first NaN is made here");
    window.until_says("Line 3,");
}

#[test]
fn grayscale_starts_on_the_test_value_of_a_vertex_shader() {
    let vertex = "varying float testValue;\nvoid main() {\n testValue = 0.4;\n \
                  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);\n}";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", &super::driver::solid("1.0, 0.0, 1.0"))]);
    let mut window = Window::open(&folder, "a.vert");
    window.until_colour(MAGENTA);
    window.click("Grayscale");
    window.until_colour([0.4; 3]);

    // The pointer does not rest first, so the vertex under it is not yet known.
    window.click("Picture");
    window.until_says("\nvertex ");
    window.until("a vertex is pinned", |window| window.words().iter().any(|words| words.starts_with("vertex ")));
}

#[test]
fn a_count_is_a_heat_map_and_the_time_plot_needs_a_point() {
    let (_folder, mut window) = open();
    window.select("total +=", 0);
    window.press(CTRL, Key::G);
    window.click("Iteration");
    window.click("Count");
    window.until_says("min 3  max 3");
    window.until_says("count of iterations");
    window.click("Time");
    window.until_says("Click the picture to pin");
    window.press(Modifiers::SHIFT, Key::F9);
    window.until("the plot shows", |window| window.says("Plot") && !window.says("Click the picture to pin"));
}

#[test]
fn the_watch_command_takes_the_keyboard_and_gives_it_back() {
    let (_folder, mut window) = open();
    window.select("across", 0);
    window.command("Watch an expression");
    window.harness.run_steps(2);
    window.type_text("quarter + 0.1");
    window.press(Modifiers::NONE, Key::Enter);
    window.until_colour([0.35; 3]);
    window.press(Modifiers::NONE, Key::Escape);
    window.type_text("x");
    assert!(window.text().contains("xacross"), "{}", window.text());
}

#[test]
fn a_place_with_no_value_says_so_beside_other_problems() {
    let shader = "// Nothing here.\nvoid main() { float a = 0.5; gl_FragColor = vec4(a); }";
    let vertex = "void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";
    let folder = Folder::with(&[("a.frag", shader), ("a.vert", &format!("```\n{vertex}\n```"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_says("this is Markdown");
    window.press(CTRL, Key::G);
    window.select("here", 0);
    window.until_says("The probe has not moved (there is no value here");
}
