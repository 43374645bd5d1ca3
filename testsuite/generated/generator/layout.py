"""Steps as lines of fixed or free form, laid out as badly as the compiler allows.

In a step's text, ~ is a blank that may be left out, and HOLLERITH stands on both sides of a Hollerith constant's bytes.
"""

import random
from collections import namedtuple

HOLLERITH = "\0"
COMMENTS = ["", " return", " end", " don't", ' " &', " call x(", " caf\xe9 \xff", "\tentry e", " $omp parallel"]
FIXED_FIELD, FREE_FIELD = 66, 110

# LITERAL: a constant goes on after it. STEP is set on the first letter of a statement.
Letter = namedtuple("Letter", "text literal step")


class Layout:
    def __init__(self, seed, fixed):
        self.random, self.fixed = random.Random(seed), fixed
        self.mess = self.random.choice([0.03, 0.1, 0.3])
        self.ending = self.random.choice(["\n", "\n", "\r\n"])
        self.lines, self.files = [], {}

    def chance(self, factor=1.0):
        return self.random.random() < self.mess * factor

    def letters(self, step):
        text = " ".join(step.text.split()) if step.form in ("omp", "adp") else step.text.strip()
        case = self.random.choice([str.lower, str.upper, lambda c: self.random.choice([c, c.upper()])])
        scattered = self.fixed and step.form not in ("omp", "adp") and self.chance()
        letters, quote = [], ""
        for c in text:
            literal = bool(quote)
            if not quote and c in "'\"" and letters[-1].text == c:  # a doubled quote
                letters[-1] = letters[-1]._replace(literal=True)
            if c == quote or (not quote and c in "'\"" + HOLLERITH):
                quote = "" if quote else c
            if c == HOLLERITH:
                if quote and letters[-1].text == " ":
                    letters.pop()
                letters[-1] = letters[-1]._replace(literal=bool(quote))
                continue
            if not literal and c in "~ ":
                c = "" if scattered else self.random.choice(["", " "]) if c == "~" else c
            elif not literal and not quote:
                c = case(c) + " " * (scattered and self.random.random() < 0.15)
            letters += [Letter(each, bool(quote), None) for each in c]
        letters[0] = letters[0]._replace(step=step)
        return letters

    def cut(self, letters, field, must_fill=False):
        """The length of the next line's piece. MUST_FILL: blanks that pad it would fall into a constant."""
        if len(letters) <= field and not self.chance():
            return len(letters)
        text, last = "".join(letter.text for letter in letters[: 2 * field]), min(field, len(letters))
        lengths = [
            length
            for length in range(1, last + 1)
            if (not must_fill if letters[length - 1].literal else self.may_part(text[:length], text[length:]))
        ]
        return self.random.choice(lengths or [last])

    def may_part(self, before, after):
        before, after = before.strip(), after.strip()
        return before and not (self.fixed and ";" in (before[-1], after[:1]))  # gfortran refuses that

    def emit(self, line, piece):
        self.lines.append(line)
        for letter in piece:
            if letter.step:
                letter.step.line = len(self.lines)

    def comments(self):
        while self.chance(0.5):
            start = self.random.choice(["!", "  !", *(["c", "C", "*"] if self.fixed else [])])
            self.lines.append(self.random.choice(["", start + self.random.choice(COMMENTS)]))

    def remark(self):
        return " !" + self.random.choice(COMMENTS) if self.chance() else ""

    def fixed_margin(self, label, first, form, tabbed):
        if form == "conditional":
            return self.random.choice("cC*!") + "$   " + (" " if first else "+")
        if tabbed:
            return f"{label}\t" if first else f"\t{self.random.randint(1, 9)}"
        if not first:
            return "     " + self.random.choice("&&$1+*!c;'")
        if label and self.chance():
            label = self.random.choice([label.zfill(5), " ".join(label) if len(label) < 4 else label])
        return self.random.choice([label.ljust(5), label.rjust(5)]) + ("0" if self.chance(0.3) else " ")

    def fixed_lines(self, label, letters, form):
        first, in_constant = True, False
        while letters:
            length = self.cut(letters, FIXED_FIELD, in_constant)
            piece, letters = letters[:length], letters[length:]
            text, in_constant = "".join(letter.text for letter in piece), piece[-1].literal
            tabbed = not in_constant and form != "conditional" and self.chance(0.5)
            text = text.rjust(FIXED_FIELD) if in_constant else text + self.remark()
            if not tabbed and self.chance(0.5):
                text = text.ljust(FIXED_FIELD)[:FIXED_FIELD] + self.random.choice(["SEQ00100", "'RETURN(", "END"])
            self.emit(self.fixed_margin(label, first, form, tabbed) + text, piece)
            first = False
            self.comments()

    def free_lines(self, label, letters, form):
        sentinel = "!$ " if form == "conditional" else ""
        start = f"{label} " if label else ""
        while letters:
            length = self.cut(letters, FREE_FIELD)
            piece, letters = letters[:length], letters[length:]
            text, in_constant = "".join(letter.text for letter in piece), piece[-1].literal
            indent = self.random.choice(["\t", "", "        "]) if self.chance() else "  "
            self.emit(
                sentinel + indent + start + text + "&" * bool(letters) + ("" if in_constant else self.remark()), piece
            )
            start = "" if text.endswith(" ") and not in_constant and self.random.random() < 0.5 else "&"
            self.comments()

    def directive(self, step):
        sentinel = (self.random.choice("cC*!") if self.fixed else "!") + ("$omp" if step.form == "omp" else "adp$")
        sentinel = self.random.choice([sentinel, sentinel.upper()])
        words = "".join(letter.text for letter in self.letters(step)).split()
        step.line, line = len(self.lines) + 1, f"{sentinel} {words[0]}"
        for word in words[1:]:
            if step.form == "omp" and (len(line) + len(word) > 70 or self.chance()):
                self.lines.append(line + ("" if self.fixed else " &"))
                line = sentinel + self.random.choice(["&", "+"] if self.fixed else ["&", ""])
            line += f" {word}"
        self.lines.append(line)

    def may_join(self, step, other):
        plain = step.form == other.form == "code" and not any(region.optional for region in other.regions)
        plain &= not step.text.startswith(("implicit real", "entry "))  # gfortran refuses a ; after these
        return plain and not (self.fixed and label_of(other)) and self.chance()

    def statements(self, steps):
        steps = steps[::-1]
        while steps:
            step = first = steps.pop()
            if step.form in ("omp", "adp"):
                self.directive(step)
                continue
            letters = self.letters(step)
            while steps and self.may_join(step, steps[-1]):
                step = steps.pop()
                joint = self.random.choice([";", "; ", " ;; "]) + (f"{label_of(step)} " if label_of(step) else "")
                letters += [Letter(c, False, None) for c in joint] + self.letters(step)
            (self.fixed_lines if self.fixed else self.free_lines)(label_of(first), letters, first.form)

    def include(self, steps):
        """No line number stands in two files, so that a region's name is its alone."""
        name, start = f"part{len(self.files)}.inc", len(self.lines)
        self.statements(steps)
        self.files[name] = self.joined([""] * start + self.lines[start:])
        self.lines[start:] = [f"      include '{name}'"] + [""] * (len(self.lines) - start - 1)

    def joined(self, lines):
        return "".join(line + self.ending for line in lines).encode("latin-1")

    def write(self, steps):
        """The files by name; the first is the one to compile."""
        steps = [step for step in steps if step.text and (step.form != "landing" or label_of(step))]
        while steps:
            count = self.random.randint(1, 60)
            (self.include if self.chance(0.3) else self.statements)(steps[:count])
            steps = steps[count:]
        return {"random.f" if self.fixed else "random.f90": self.joined(self.lines), **self.files}


def label_of(step):
    return str(step.mark.label) if step.mark and step.mark.label else ""
