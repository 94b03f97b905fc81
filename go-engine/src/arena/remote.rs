//! An opponent or a referee, asked in Go's terms.

use std::time::Duration;

use go_core::{Color, Game, Komi, Move, Ruleset, Score};

use super::Terms;
use crate::Choice;
use crate::gtp::{Client, ClientError};

pub(super) struct Remote<'a> {
    pub(super) client: &'a mut Client,
    pub(super) terms: &'a Terms,
}

impl Remote<'_> {
    pub(super) fn start_game(&mut self) -> Result<(), ClientError> {
        self.ask(&format!("boardsize {}", self.terms.size))?;
        self.ask("clear_board")?;
        if self.terms.rules != Ruleset::default() {
            let name = self.terms.rules.to_string();
            self.mention(&format!("kgs-rules {}", name.replace("new-", "new_")))?;
            self.mention(&format!("kata-set-rules {name}"))?;
        }
        self.ask(&format!("komi {}", self.terms.komi)).map(drop)
    }

    pub(super) fn start_clock(&mut self, clock: Duration) -> Result<(), ClientError> {
        self.mention(&format!("time_settings {} 0 0", clock.as_secs().max(1)))
    }

    pub(super) fn tell(&mut self, color: Color, played: Move) -> Result<(), ClientError> {
        self.ask(&format!("play {color} {played}")).map(drop)
    }

    pub(super) fn tell_time(&mut self, color: Color, left: Duration) -> Result<(), ClientError> {
        self.mention(&format!("time_left {color} {} 0", left.as_secs()))
    }

    pub(super) fn choose(&mut self, color: Color, time: Duration) -> Result<Choice, ClientError> {
        let command = format!("genmove {color}");
        let reply = self.client.ask(&command, time)?;
        if reply.eq_ignore_ascii_case("resign") {
            return Ok(Choice::Resign);
        }
        reply.parse().map(Choice::Move).map_err(|_| ClientError::nonsense(&command, &reply))
    }

    pub(super) fn score(&mut self, game: &Game) -> Result<Score, ClientError> {
        self.start_game()?;
        game.moves().try_for_each(|(color, played)| self.tell(color, played))?;
        let reply = self.ask("final_score")?;
        parse_score(&reply).ok_or_else(|| ClientError::nonsense("final_score", &reply))
    }

    fn ask(&mut self, command: &str) -> Result<String, ClientError> {
        self.client.ask(command, self.terms.patience)
    }

    /// Sends a command that GTP does not require an engine to know.
    fn mention(&mut self, command: &str) -> Result<(), ClientError> {
        match self.ask(command) {
            Ok(_) | Err(ClientError::Refused { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

/// Reads `B+3.5`, `W+2` or `0`. Some engines add a remark after it.
fn parse_score(reply: &str) -> Option<Score> {
    let result = reply.split_whitespace().next()?;
    let (winner, lead) = match result.split_once('+') {
        Some((winner, lead)) => (winner.parse().ok()?, lead.parse::<f64>().ok()?),
        None => (Color::Black, result.parse().ok().filter(|&lead: &f64| lead == 0.0)?),
    };
    let white_lead = if winner == Color::White { lead } else { -lead };
    Komi::new(white_lead).ok().filter(|_| lead >= 0.0).map(|komi| Score::new(0, komi))
}

#[cfg(test)]
mod tests {
    use super::parse_score;

    #[test]
    fn scores_are_read_as_engines_write_them() {
        let read = |text| parse_score(text).map(|score| score.to_string());
        for (text, score) in
            [("B+3.5", "B+3.5"), ("w+12.0 (sure)", "W+12"), ("0", "0"), ("0.0", "0")]
        {
            assert_eq!(read(text).as_deref(), Some(score));
        }
        for text in ["", "B+", "B+R", "B+-3", "B+nan", "X+1", "7"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
