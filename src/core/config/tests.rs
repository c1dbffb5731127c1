use serde_json::{Value, json};

use super::*;

fn defaults() -> Config {
    Config::new(Homes { user: "C:/Users/小明".into(), dsh: "D:/dsh".into() })
}

fn accepted(layer: Value) -> Config {
    let mut config = defaults();
    assert_eq!(config.overlay(&layer), []);
    config
}

#[test]
fn a_refusal_names_the_key_and_the_valid_values() {
    for (layer, expected) in [
        (json!({ "position": "top" }), "position: Expected one of before, after, but found \"top\"."),
        (json!({ "demote": "no" }), "demote: Expected true or false, but found \"no\"."),
        (json!({ "keep": "a" }), "keep: Expected a list of section names or globs, but found \"a\"."),
        (json!({ "drop": ["[a"] }), "drop: Expected a list of section names or globs, but found [\"[a\"]."),
        (json!({ "pins": { "limit": -1 } }), "pins.limit: Expected a whole number from 1 to 10000, but found -1."),
        (json!({ "pins": true }), "pins: Expected keys with values, but found true."),
        (json!([]), "config: Expected keys with values, but found []."),
        (json!({ "prompts": [{ "title": "a" }] }), "prompts[0].text: This key is required."),
        (
            json!({ "prompts": [{ "id": "a", "text": "a" }, { "id": "a", "text": "b" }] }),
            "prompts[1].id: Another prompt has this id.",
        ),
        (
            json!({ "prompts": [{ "text": "a", "keywords": vec!["k"; 20_000] }, { "text": "b", "keywords": "k" }] }),
            "prompts[1].keywords: All prompts together may have 20000 keywords.",
        ),
        (
            json!({ "roles": { "tools": { "web_*": "child" } } }),
            "roles.tools.web_*: Expected one of main, subagent, both, but found \"child\".",
        ),
        (
            json!({ "bootstrap": { "preset": [] } }),
            "bootstrap.preset: Unknown key. The valid keys are presets, message, systemPrompt.",
        ),
        (
            json!({ "instructions": { "scanProject": true, "scanParents": true } }),
            "instructions.scanProject: Only one of scanProject and scanParents can be true.",
        ),
    ] {
        let refused: Vec<String> = defaults().overlay(&layer).iter().map(ToString::to_string).collect();
        assert_eq!(refused, [expected]);
    }
}

#[test]
fn the_rest_of_a_layer_applies_beside_a_bad_value() {
    let mut config = defaults();
    let prompts = json!([{ "text": "a", "trigger": "never" }, { "text": "b" }]);
    let refused = config.overlay(&json!({ "pins": { "limit": 0, "maxChars": 9 }, "prompts": prompts }));
    assert_eq!(refused.len(), 2);
    assert_eq!((config.pins.limit, config.pins.max_chars), (12, 9));
    assert_eq!(config.prompts.iter().map(|prompt| &*prompt.text).collect::<Vec<_>>(), ["b"]);
}

#[test]
fn a_serialised_configuration_reads_back_the_same() {
    let config = accepted(json!({
        "keep": ["a*"],
        "prompts": [{ "id": "x", "text": "t", "paths": "*.{a,b}, c", "keywords": ["k", 404] }],
        "roles": { "tools": { "read": "both" } },
        "instructions": { "scanProject": true },
    }));
    assert_eq!(config.prompts[0].paths, ["*.{a,b}", "c"]);
    assert_eq!(config.prompts[0].keywords, ["k", "404"]);
    assert_eq!(accepted(serde_json::to_value(&config).unwrap()), config);
}

#[test]
fn an_empty_key_is_the_same_as_none() {
    assert_eq!(accepted(json!({ "drop": null, "pins": null })), defaults());
    assert_eq!(accepted(Value::Null), defaults());
}

#[test]
fn the_three_persona_names_count_as_one() {
    for listed in ["deployment:persona", "deployment:persona-prefix", "deployment:persona-suffix"] {
        let keep = accepted(json!({ "keep": [listed] })).keep;
        assert!(keep.contains("deployment:persona") && keep.contains("deployment:persona-suffix"), "{listed}");
        assert!(!keep.contains("tool:bash"));
    }
}

#[test]
fn turning_on_one_upward_scan_turns_the_other_off() {
    let mut config = accepted(json!({ "instructions": { "scanProject": true } }));
    assert!(!config.instructions.scan_parents);
    config.overlay(&json!({ "instructions": { "scanParents": true } }));
    assert!(!config.instructions.scan_project && config.instructions.scan_parents);
}

#[test]
fn paths_start_from_the_dsh_home_or_a_tilde() {
    assert_eq!(defaults().pins.data_path, "D:/dsh/pinboard/pins.jsonl");
    assert_eq!(accepted(json!({ "pins": { "dataPath": r"~\p.jsonl" } })).pins.data_path, "C:/Users/小明/p.jsonl");
}

#[test]
fn a_star_lists_an_agent_with_no_preset_and_code_is_ptc() {
    let listed = |id: &str| Presets(vec![id.into()]);
    assert!(listed("*").includes(None) && !listed("standard").includes(None));
    assert!(listed("code").includes(Some("ptc")) && !listed("code").includes(Some("standard")));
}
