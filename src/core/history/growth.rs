//! How a conversation has grown, in tokens as the provider counts them.

use super::Seq;

#[derive(Clone, Default)]
pub struct Growth(Vec<Measure>);

#[derive(Clone, Copy, Default)]
struct Measure {
    reply: Seq,
    /// Of the reply and its request.
    size: u32,
    /// All that the conversation had grown by then.
    total: u64,
}

impl Growth {
    /// A request that is smaller than the one before follows a compaction, which brings no message nearer.
    pub fn measure(&mut self, reply: Seq, size: u32) {
        // The provider gave no count.
        if size == 0 {
            return;
        }
        let last = self.0.last().copied().unwrap_or_default();
        self.0.push(Measure { reply, size, total: last.total + u64::from(size.saturating_sub(last.size)) });
    }

    /// Forgets the replies from `first` on, which the model no longer sees.
    pub fn rewind(&mut self, first: Seq) {
        self.0.truncate(self.0.partition_point(|measure| measure.reply < first));
    }

    /// The growth from the first reply after `seq` to the last one up to `until`.
    pub fn between(&self, seq: Seq, until: Seq) -> u64 {
        match self.0.get(self.count_until(seq)..self.count_until(until)) {
            Some([first, .., last]) => last.total - first.total,
            _ => 0,
        }
    }

    /// The size at the last reply up to `seq`, or 0.
    pub fn size_at(&self, seq: Seq) -> u32 {
        self.0[..self.count_until(seq)].last().map_or(0, |measure| measure.size)
    }

    fn count_until(&self, seq: Seq) -> usize {
        self.0.partition_point(|measure| measure.reply <= seq)
    }
}
