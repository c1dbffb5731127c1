//! Random hand edits between a load and a save. The expected file is put together from the pieces that the edited
//! one was made of, so every byte that the page did not edit is checked.

use proptest::prelude::*;

use super::*;

/// `N` is a number that no other prompt has, `TEXT` its text and `ON` whether it is enabled.
const BLOCK_STYLES: [&str; 5] = [
    "  # About N.\n  - title: tN\n    text: TEXT   # beside N\n    enabled: ON  # why\n    # every: N\n",
    "  - text: TEXT\r\n    enabled: ON # N\n",
    "  - { id: iN, text: TEXT, enabled: ON, # N\n      keywords: [3.10, 'kN'] }  # after N\n",
    "  # 关于 N\n  # and more\n  -\n      Text:    TEXT\n      enabled: ON # N\n      title: |\n        # N\n",
    "  - title: shared\n    paths:\n    - \"*.N\"  # glob\n    enabled: ON # N\n    text: TEXT\n",
];
const FLOW_STYLES: [&str; 2] = [
    "  # About N, in a list.\n  { title: tN, text: TEXT, enabled: ON, # why\n    every: 2 },  # after N\n",
    "  {text: TEXT, enabled: ON # N\n  },\n",
];

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    number: usize,
    style: &'static str,
    text: String,
    is_enabled: bool,
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Reword,
    Switch,
    Remove,
    MoveFirst,
    /// Only by hand.
    Insert,
    /// Only by hand.
    Replace,
}

struct File {
    is_flow: bool,
    is_spaced: bool,
    entries: Vec<Entry>,
}

impl File {
    fn new_entry(&self, number: usize, style: usize) -> Entry {
        let styles: &[&str] = if self.is_flow { &FLOW_STYLES } else { &BLOCK_STYLES };
        Entry {
            number,
            style: styles[style % styles.len()],
            text: format!("text {number}"),
            is_enabled: style.is_multiple_of(2),
        }
    }

    fn text(&self) -> String {
        let written = |entry: &Entry| {
            let lines = entry.style.replace("ON", &entry.is_enabled.to_string());
            lines.replace('N', &entry.number.to_string()).replace("TEXT", &entry.text)
        };
        let entries: Vec<String> = self.entries.iter().map(written).collect();
        let list = entries.join(if self.is_spaced { "\n" } else { "" });
        let list = if self.is_flow { format!(" [  # all\n{list}]\n") } else { format!("  # all\n{list}") };
        format!("# Mine.\r\nhold:   false\nprompts:{list}\n# - text: Retired.\nnonesuch: [1,2]\n")
    }

    /// The entry that is still known for the prompt `number` of `loaded`: by an id, a title or a text of its own.
    fn successor_of(&self, number: usize, loaded: &[Entry]) -> Option<usize> {
        let old = &loaded[number];
        let has_own_name = ["title: tN", "id: iN", "title: |"].iter().any(|name| old.style.contains(name));
        let is_same = |entry: &Entry| entry.number == number && (has_own_name || entry.text == old.text);
        // A title that only one prompt has, both then and now, names it even if all else was rewritten.
        let only_shared = |entries: &[Entry]| {
            let mut shared = (0..entries.len()).filter(|&index| entries[index].style.contains("title: shared"));
            shared.next().filter(|_| shared.next().is_none())
        };
        let by_title = only_shared(&self.entries).filter(|_| only_shared(loaded) == Some(number));
        self.entries.iter().position(is_same).or(by_title)
    }

    fn change(&mut self, index: usize, change: Change, new_entry: Entry) {
        let entry = &mut self.entries[index];
        match change {
            Change::Reword => entry.text = format!("{} by hand", entry.number),
            Change::Switch => entry.is_enabled = !entry.is_enabled,
            Change::Remove => drop(self.entries.remove(index)),
            Change::MoveFirst => self.entries[..=index].rotate_right(1),
            Change::Insert => self.entries.insert(index, new_entry),
            Change::Replace => *entry = new_entry,
        }
    }
}

const ON_PAGE: &[Change] = &[Change::Reword, Change::Switch, Change::Remove, Change::MoveFirst];
const BY_HAND: &[Change] =
    &[Change::Reword, Change::Switch, Change::Remove, Change::MoveFirst, Change::Insert, Change::Replace];

/// A change on the page, the number of its prompt, and the operation that it makes.
type Planned = ((Change, usize), Operation);

fn operations(planned: &[Planned]) -> Vec<Operation> {
    planned.iter().map(|(_, operation)| operation.clone()).collect()
}

fn changes(kinds: &'static [Change]) -> impl Strategy<Value = Vec<(Change, usize)>> {
    prop::collection::vec((prop::sample::select(kinds), 0..100usize), 0..4)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_the_page_did_not_edit_is_the_same_byte_for_byte(
        (is_flow, is_spaced, keeps_mine) in any::<(bool, bool, bool)>(),
        styles in prop::collection::vec(0..10usize, 8..11),
        on_page in changes(ON_PAGE),
        by_hand in changes(BY_HAND),
    ) {
        let mut file = File { is_flow, is_spaced, entries: Vec::new() };
        file.entries = styles.iter().enumerate().map(|(number, &style)| file.new_entry(number, style)).collect();
        let loaded = file.entries.clone();
        let (home, mut process) = start_with(&file.text());

        // Both sides keep to the first few prompts, so that they often meet.
        let mut on_page: Vec<(Change, usize)> = on_page.into_iter().map(|(change, at)| (change, at % 4)).collect();
        on_page.sort_by_key(|&(_, index)| index);
        on_page.dedup_by_key(|&mut (_, index)| index);
        let operation = |&(change, index): &(Change, usize)| match change {
            Change::Reword => process.edit(index, json!({ "text": format!("{index} by page") })),
            Change::Switch => process.edit(index, json!({ "enabled": !loaded[index].is_enabled })),
            Change::Remove => process.remove(index),
            _ => process.move_after(index, None),
        };
        let mut planned: Vec<Planned> = on_page.iter().copied().zip(on_page.iter().map(operation)).collect();

        for (count, (change, at)) in by_hand.into_iter().enumerate() {
            file.change(at % 4, change, file.new_entry(100 + count, at));
        }
        process.write(file.text());

        if let SaveOutcome::Conflict { mut conflicts } = process.save(&operations(&planned)) {
            prop_assert_eq!(process.text(), file.text());
            for conflict in &conflicts {
                let ((_, number), _) = planned[conflict.operation];
                prop_assert!(!file.entries.contains(&loaded[number]), "prompt {} has not changed", number);
            }
            // The user gives up what has gone from the file, and with `keeps_mine` overwrites the rest.
            let given_up: Vec<_> = conflicts.extract_if(.., |it| it.theirs.is_none() || !keeps_mine).collect();
            for conflict in given_up.iter().rev() {
                planned.remove(conflict.operation);
            }
            prop_assert_eq!(process.overwrite(&operations(&planned), &conflicts), SaveOutcome::Saved);
        } else {
            // With no question, what was reworded by hand is neither overwritten nor removed.
            for entry in file.entries.iter().filter(|entry| entry.text.ends_with("by hand")) {
                prop_assert!(process.texts().contains(&&*entry.text), "{} is lost", entry.text);
            }
        }

        for &((change, number), _) in &planned {
            let Some(index) = file.successor_of(number, &loaded) else { continue };
            let entry = file.entries[index].clone();
            match change {
                Change::Reword => file.entries[index].text = format!("{number} by page"),
                Change::Switch => file.entries[index].is_enabled = !loaded[number].is_enabled,
                _ => file.change(index, change, entry),
            }
        }
        prop_assert_eq!(process.text(), file.text());

        if !planned.iter().any(|((change, _), _)| matches!(change, Change::MoveFirst)) {
            Process::start(&home, Value::Null).save(&operations(&planned));
        }
        process.save(&operations(&planned));
        prop_assert_eq!(process.text(), file.text());
    }
}
