//! Shortens the texts of a fact that is too large to show, whichever language sent it.

use crate::model::facts::Fact;

const LONGEST_TEXT: usize = 32 * 1024;
/// How much is kept of what two long values have in common before they differ.
const LEAD_IN: usize = 200;

pub fn cut(fact: &mut Fact) {
    match fact {
        Fact::Failure(check) => {
            if let (Some(expected), Some(actual)) = (&mut check.expected, &mut check.actual) {
                drop_common_start(expected, actual);
            }
            check.expected.iter_mut().chain(&mut check.actual).chain([&mut check.message]).for_each(cut_middle);
        }
        Fact::Error(error) => [&mut error.message, &mut error.condition].into_iter().for_each(cut_middle),
        Fact::Leaks { leaks } => leaks.iter_mut().for_each(|leak| cut_middle(&mut leak.name)),
        Fact::Timings(samples) => cut_middle(&mut samples.label),
        Fact::Skip { reason: text, .. } | Fact::Note { message: text } => cut_middle(text),
        Fact::Cases { cases } => cases.iter_mut().for_each(|case| cut_middle(&mut case.label)),
        Fact::Attachment(_)
        | Fact::Muted
        | Fact::Flaky
        | Fact::Refusal { .. }
        | Fact::Assertions { .. }
        | Fact::Expected { .. }
        | Fact::Observation { .. } => {}
    }
}

/// So that the first difference survives the cut.
fn drop_common_start(left: &mut String, right: &mut String) {
    if left.len().max(right.len()) <= LONGEST_TEXT {
        return;
    }
    let common = left.bytes().zip(right.bytes()).take_while(|(left, right)| left == right).count();
    let dropped = left.floor_char_boundary(common.saturating_sub(LEAD_IN));
    if dropped > 0 {
        for text in [left, right] {
            text.replace_range(..dropped, &format!("[{dropped} equal bytes omitted]"));
        }
    }
}

fn cut_middle(text: &mut String) {
    if text.len() > LONGEST_TEXT {
        let head = text.floor_char_boundary(LONGEST_TEXT / 2);
        let tail = text.floor_char_boundary(text.len() - LONGEST_TEXT / 4);
        *text = format!("{}[{} bytes omitted]{}", &text[..head], tail - head, &text[tail..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::facts::FailedCheck;

    #[test]
    fn a_difference_in_the_middle_of_huge_values_survives() {
        let around = |middle: &str| Some(["é".repeat(100_000), middle.into(), "€".repeat(100_000)].concat());
        let mut fact = Fact::Failure(FailedCheck { expected: around("A"), actual: around("B"), ..Default::default() });
        cut(&mut fact);
        let Fact::Failure(FailedCheck { expected: Some(expected), actual: Some(actual), .. }) = fact else { panic!() };
        assert!(expected.contains("éA€") && actual.contains("éB€"));
        assert!(expected.len() < LONGEST_TEXT && actual.len() < LONGEST_TEXT);
    }
}
