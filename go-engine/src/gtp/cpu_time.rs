//! The CPU time that another engine has used. Its own `cputime` will not do: KataGo's is time by the clock.

use std::time::Duration;

/// The time of all processes in the group that `leader` leads, so that an engine that a script started counts.
#[cfg(target_os = "linux")]
pub(super) fn of_group(leader: u32) -> Option<Duration> {
    let ticks = |process: std::fs::DirEntry| {
        let stat = std::fs::read_to_string(process.path().join("stat")).ok()?;
        // In proc_pid_stat(5), the name is field 2, the group is 5, and the times are 14 to 17.
        let fields = Vec::from_iter(stat.rsplit_once(')')?.1.split_whitespace());
        let times = fields.get(11..15).filter(|_| fields[2].parse() == Ok(leader))?;
        times.iter().map(|time| time.parse::<u64>().ok()).sum::<Option<u64>>()
    };
    let ticks = std::fs::read_dir("/proc")
        .ok()?
        .flatten()
        .filter_map(ticks)
        .reduce(|sum, one| sum + one)?;
    Some(Duration::from_secs_f64(ticks as f64 / rustix::param::clock_ticks_per_second() as f64))
}

#[cfg(not(target_os = "linux"))]
pub(super) fn of_group(_: u32) -> Option<Duration> {
    None
}
