//! What the wrapper tells a session, in the same terms on every version of the host.

use serde::Deserialize;
use ts_rs::TS;

use super::bootstrap::BootstrapEvent;
use crate::core::history::Seq;
use crate::core::pipeline::Window;
use crate::core::pipeline::ledger::SentMessage;
use crate::core::sources::files::LoaderMessage;
use crate::core::sources::sections::Section;
use crate::core::sources::tools::Tool;

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Event {
    TurnStarted(Seq),
    /// The agent's user wrote this. A subagent's user is its parent.
    Said(Seq, String),
    /// This is about to be [`Event::Said`].
    Saying(String),
    /// The user typed `/rule` and this, and it was not refused.
    RuleCalled(Seq, String),
    /// A call is told of again once a rule looks at the text that was left out of it.
    Called {
        seq: Seq,
        tool: String,
        /// As JSON.
        arguments: String,
    },
    /// The result of the call at `call`. An error may be cut short while no rule looks at results.
    #[serde(rename_all = "camelCase")]
    Returned {
        seq: Seq,
        call: Seq,
        is_error: bool,
        text: String,
    },
    /// In place of [`Event::Returned`] for a result that is no error, while no rule looks at results.
    Ended {
        seq: Seq,
        call: Seq,
        /// The end of the result, where a shell tells its exit code.
        tail: String,
    },
    Compacted(Seq),
    /// A request began that differs from the one before in more than its messages.
    Requested(Seq),
    /// The model has answered a request.
    Answered(Seq),
    /// That request and its answer had this many tokens together, by the provider's count.
    Measured(Seq, u32),
    /// The messages from this one on were taken back, the latest answer among them.
    Rewound(Seq),
    /// The working directory is now this folder.
    Moved(Seq, String),
    /// A message of ours is in the log.
    Sent(SentMessage),
    /// So is one of the host's own AGENTS.md loader.
    LoaderSent(LoaderMessage),
    /// Messages were replaced, and of those two kinds only these are visible.
    Rewritten {
        sent: Vec<Seq>,
        loader: Vec<LoaderMessage>,
    },
    LastRequest(LastRequest),
    Bootstrap(BootstrapEvent),
    /// The conversation's id, and then those of the ones that it comes from.
    Lineage(Vec<String>),
    Preset {
        id: Option<String>,
        complete: Option<Section>,
    },
    /// The `config` of the host's own AGENTS.md loader, if that would load files for this agent.
    Loader(Option<serde_json::Map<String, serde_json::Value>>),
    /// All that the host would give the agent.
    Tools {
        tools: Vec<Tool>,
        /// The host can hide a tool only by blocking it.
        blocking: bool,
    },
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct LastRequest {
    pub system: String,
    pub tools: Vec<String>,
    pub window: Option<Window>,
}

impl LastRequest {
    pub(super) fn has(&self, tool: &str) -> bool {
        self.tools.iter().any(|name| name == tool)
    }
}
