//! Passes with no program.

use super::*;

#[test]
fn fixed_function_commands_colour_light_combine_and_cut() {
    let properties =
        "_Tint (\"\", Color) = (0.2, 0.4, 0.8, 0.25) _Red (\"\", 2D) = \"red\" {} _Cut (\"\", Float) = 0.5";
    let facing = 60.0 / 7000_f32.sqrt();
    let (backdrop, lit) = ([0.16, 0.2, 0.26], [0.2, 0.4, 0.8].map(|it| it * facing + 0.2));
    for (commands, wanted) in [
        ("", [1.0; 3]),
        ("Color [_Tint]", [0.2, 0.4, 0.8]),
        ("Tags { Queue = Transparent } Color ([_Cut], 0, .2)", [0.5, 0.0, 0.2]),
        ("Color [_Tint] SetTexture [_Red] { combine texture * primary double }", [0.4, 0.0, 0.0]),
        (
            "Color (0, 1, 0) SetTexture [_Red] { constantColor [_Tint] Combine texture lerp (constant) previous }",
            [0.25, 0.75, 0.0],
        ),
        (
            "Color [_Tint] SetTexture [_Red] { combine one - texture } SetTexture [_Red] { combine previous * primary alpha +- texture }",
            [0.5, 0.0, 0.0],
        ),
        (
            "Lighting On Material { Diffuse [_Tint] Ambient (1, 1, 1, 1) } SetTexture [_Red] { combine primary DOUBLE }",
            lit,
        ),
        ("Color [_Tint] AlphaTest Greater [_Cut]", backdrop),
        ("Color [_Tint] AlphaTest Less 0.1 SetTexture [_Red] { combine primary, texture }", [0.2, 0.4, 0.8]),
    ] {
        println!("{commands}");
        assert_colour(
            &folder(properties, &format!("Pass {{ {commands} }}")).render(&["a.shader", "--mesh", "unity-plane"]),
            32,
            32,
            &wanted,
        );
    }
    let tuned = folder(properties, "Pass { Color [_Tint] }").render(&["a.shader", "--set", "_Tint=1,0,0,1"]);
    assert_colour(&tuned, 32, 32, &[1.0, 0.0, 0.0]);
}
