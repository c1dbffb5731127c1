//! What the results of the host's tools mean.

/// Its result is the user's answer.
pub const QUESTION_TOOL: &str = "ask_user_question";

/// Their results quote files or pages.
pub const QUOTING_TOOLS: &[&str] = &["read", "grep", "glob", "web_fetch", "web_search", "skill"];

/// A command that fails is no error to the host. It only ends the result with one of these.
const FAILURE_MARKS: [&str; 3] = ["[exit code: ", "[timed out after ", "[killed by signal"];
/// A command that goes on in the background has not succeeded yet.
const BACKGROUND_MARKS: [&str; 2] = ["started background job ", "moved to background job "];

/// Enough of a result's end for those marks. The wrapper passes as much.
const TAIL_CHARS: usize = 200;

/// The end of a result, which is all that [`tells_of_success`] needs.
pub fn tail_of(text: &str) -> &str {
    let start = text.char_indices().nth_back(TAIL_CHARS - 1).map_or(0, |(start, _)| start);
    &text[start..]
}

/// Whether a result that is no error, and ends in `tail`, shows neither a failed command nor one that is still running.
pub fn tells_of_success(tail: &str) -> bool {
    let last_line = tail.lines().next_back().unwrap_or_default();
    let has_failed = last_line != "[exit code: 0]" && FAILURE_MARKS.iter().any(|mark| last_line.starts_with(mark));
    !has_failed && !BACKGROUND_MARKS.iter().any(|mark| tail.contains(mark))
}
