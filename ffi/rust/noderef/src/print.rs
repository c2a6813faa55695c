//! The printer, and print forms.

use crate::compare::options;
use crate::marshal::shown;
use crate::sys::*;
use crate::{IntoAny, Node, Result, Str};

/// Printing with options. `Display` prints with none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Print {
    flags: u32,
    limit: usize,
}

impl Print {
    /// Prints the whole value, with types' own forms.
    pub fn new() -> Self {
        Self::default()
    }

    options! {
        /// Ignores print forms, and shows every field that is not at its default.
        plain = NR_PRINT_PLAIN;
        /// Names nothing and breaks no lines. The limit defaults to 200.
        one_line = NR_PRINT_ONE_LINE;
    }

    /// Cuts the text after so many bytes.
    #[must_use]
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Prints a value. Only a print hook can make it fail.
    pub fn run(self, value: impl IntoAny) -> Result<Str> {
        let value = value.lend();
        unsafe { Str::output(|out| nr_print(value.raw(), self.flags, self.limit, out)) }
    }
}

/// How the printer places a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Style {
    /// In its parent's line, unless it is shared.
    Inline = 0,
    /// On a named line, even when it is not shared. Forms with line breaks should be.
    Statement = NR_FORM_STATEMENT,
    /// If short, written out at each use and not named.
    Repeatable = NR_FORM_REPEATABLE,
}

/// Where a type's print hook lists the parts of a node. The printer walks the children, so a hook
/// never recurses.
pub struct Form(pub(crate) *mut nr_form);

impl Form {
    /// Sets the style, and the precedence that decides on parentheses around this form.
    pub fn style(&mut self, style: Style, precedence: i32) -> &mut Self {
        unsafe { nr_form_set_style(self.0, style as u32, precedence) };
        self
    }

    /// Adds text.
    pub fn text(&mut self, text: &str) -> &mut Self {
        unsafe { nr_form_text(self.0, text.as_ptr().cast(), text.len()) };
        self
    }

    /// Adds a child.
    pub fn value(&mut self, value: impl IntoAny) -> &mut Self {
        self.operand(value, i32::MIN)
    }

    /// Adds a child, in parentheses if its precedence is below the given one.
    pub fn operand(&mut self, value: impl IntoAny, least_precedence: i32) -> &mut Self {
        unsafe { nr_form_value(self.0, value.lend().raw(), least_precedence) };
        self
    }

    /// Adds `name=value` for each field that is neither ignored nor at its default, with `lead`
    /// before the first.
    pub fn fields(&mut self, node: &Node, lead: &str) -> &mut Self {
        let lead = shown(lead);
        unsafe { nr_form_fields(self.0, node.raw(), lead.as_ptr()) };
        self
    }

    /// Adds a name for `owner` that no other node has in this text.
    pub fn name(&mut self, owner: &Node, sigil: &str, hint: &str) -> &mut Self {
        let sigil = shown(sigil);
        unsafe {
            nr_form_name(
                self.0,
                owner.raw(),
                sigil.as_ptr(),
                hint.as_ptr().cast(),
                hint.len(),
            )
        };
        self
    }

    /// Starts a new line, after changing the indentation by `levels`.
    pub fn new_line(&mut self, levels: i32) -> &mut Self {
        unsafe { nr_form_break(self.0, levels) };
        self
    }
}
