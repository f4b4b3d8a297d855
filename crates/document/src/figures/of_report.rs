//! The figures of a report's quantities.

use super::{Figure, Unit, suffix};
use crate::block::Table;
use crate::chars::{head, tail};
use crate::{BlockKind, Document, Extent, Quantity, QuantityKind};

/// In bytes: how much of the sentence around a quantity, and of a label, bears on its value.
const REACH: usize = 60;
const LONGEST_LABEL: usize = 400;
const MOST_LABEL_COLUMNS: usize = 4;

impl Document<'_> {
    /// Two for a range. Their places are those of the prose.
    pub fn figures(&self, quantity: &Quantity) -> Vec<Figure> {
        let Some(sentence) = self.sentence_at(quantity.text.start).map(|at| &self.sentences[at]) else {
            return Vec::new();
        };
        let own = &quantity.text;
        let before = tail(self.text(&(sentence.text.start..own.start)), REACH);
        let after = head(self.text(&(own.end.min(sentence.text.end)..sentence.text.end)), REACH);
        let near = own.start - before.len()..own.end + after.len();
        // A marker's digits may touch the figure's.
        let near =
            self.without_citations(&near).find(|part| part.contains(&own.start)).unwrap_or(own.clone());
        let start = self.start_of_range(own).max(near.start);
        let mut figures = super::find_within(
            self.simplified(&near),
            start - near.start..own.end.min(near.end) - near.start,
        );
        for figure in &mut figures {
            figure.text = near.start + figure.text.start..near.start + figure.text.end;
        }
        figures.retain(|figure| figure.text.start < own.end && own.start < figure.text.end);
        if let BlockKind::Cell { table, row, column } = self.blocks()[sentence.block].kind
            && figures.iter().any(Figure::is_open)
        {
            let table = &self.layout.tables[table];
            let text = |block: usize| head(self.layout.block_text(block), LONGEST_LABEL);
            let labels = [(0, column), (row, 0)].map(|(row, column)| table.cell(row, column));
            let labels = labels.into_iter().flatten().filter(|&cell| cell != sentence.block).map(text);
            let cells = (0..column).filter_map(|column| table.cell(0, column).zip(table.cell(row, column)));
            let unit = super::unit_of_row(
                cells.take(MOST_LABEL_COLUMNS).map(|(above, own)| (text(above), text(own))),
            );
            let labels = labels.chain(unit.as_deref());
            for figure in figures.iter_mut().filter(|_| quantity.kind != QuantityKind::Counts) {
                if !figure.take_unit_of(labels.clone()) {
                    self.unit_note_of(table).iter().for_each(|note| figure.allow_unit_of(note, true));
                }
            }
        }
        figures
    }

    /// Where the quantity before the one at `own` starts, if the two may be a range. Else its own start.
    fn start_of_range(&self, own: &Extent) -> usize {
        let quantities = self.quantities();
        let earlier = &quantities[..quantities.partition_point(|it| it.text.end <= own.start)];
        let joined =
            earlier.last().filter(|it| super::may_join(self.layout.prose.text(), it.text.end, own.start));
        joined.map_or(own.start, |it| it.text.start)
    }

    /// The scale and the currency, if any, that its table's note gives the number at `place`, which has no scale.
    pub fn noted_scale(&self, block: usize, place: &Extent) -> Option<(f64, &'static str)> {
        let BlockKind::Cell { table, .. } = self.blocks()[block].kind else { return None };
        let note = suffix::named_in(self.unit_note_of(&self.layout.tables[table]).as_ref()?)?;
        let currency = if let Some((Unit::Money(code), _)) = note.unit { code } else { "" };
        super::find(self.simplified(place)).first()?.is_open().then_some((note.scale, currency))
    }

    /// From its corner, or the block above or below it. A heading below speaks of what follows.
    fn unit_note_of<'t>(&self, table: &'t Table) -> &'t Option<String> {
        table.unit_note.get_or_init(|| {
            let is_text =
                |&block: &usize| self.blocks().get(block).is_some_and(|it| it.heading_level().is_none());
            let below = Some(table.blocks().end).filter(is_text);
            [table.cell(0, 0), table.blocks().start.checked_sub(1), below].into_iter().flatten().find_map(
                |block| {
                    let text = head(self.layout.block_text(block), LONGEST_LABEL);
                    let note = || Some(&text[super::unit_notes(text).first()?.clone()]);
                    super::note_in_corner(text).or_else(note).map(str::to_owned)
                },
            )
        })
    }
}
