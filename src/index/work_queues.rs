//! Divides a build's files among its workers. Neighbouring files have many words in common, and
//! a segment stores each word once, so a worker keeps to one stretch of the tree.

use parking_lot::Mutex;

/// Fewer are soon done, and not worth another segment.
const MIN_RUNS_TO_SPLIT: usize = 3;

/// What each worker has yet to start on.
pub struct WorkQueues<'a, Run>(Mutex<Vec<&'a [Run]>>);

impl<'a, Run> WorkQueues<'a, Run> {
    pub fn new(runs: &'a [Run], workers: usize) -> Self {
        let edge = |worker| worker * runs.len() / workers;
        let queues = (0..workers).map(|worker| &runs[edge(worker)..edge(worker + 1)]);
        WorkQueues(Mutex::new(queues.collect()))
    }

    pub fn next(&self, worker: usize) -> Option<&'a Run> {
        self.0.lock()[worker].split_off_first()
    }

    /// Gives a worker that has finished the later half of the largest queue, if that is worth it.
    pub fn refill(&self, worker: usize) {
        let mut queues = self.0.lock();
        if let Some(largest) = queues.iter_mut().max_by_key(|queue| queue.len())
            && largest.len() >= MIN_RUNS_TO_SPLIT
        {
            let (kept, given) = largest.split_at(largest.len() / 2);
            *largest = kept;
            queues[worker] = given;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_keeps_to_its_stretch_and_then_takes_half_of_another() {
        let runs: Vec<_> = (0..9).collect();
        let queues = WorkQueues::new(&runs, 2);
        let all_of =
            |worker| -> Vec<_> { std::iter::from_fn(|| queues.next(worker).copied()).collect() };
        assert_eq!(all_of(1), [4, 5, 6, 7, 8]);
        queues.refill(1);
        assert_eq!(all_of(1), [2, 3]);
        queues.refill(1);
        assert!(all_of(1).is_empty());
        assert_eq!(all_of(0), [0, 1]);
    }
}
