package body

import (
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

const (
	question = "The top shelf of my kiln sags with each firing.\nWould a thicker one last any longer?\n"
	outlook  = "From: Mira <mira@example.org>\nSent: Friday, March 1, 2024 1:00 AM\nTo: kiln\nSubject: Shelves\n\n"
	mailman  = "________________\nKiln mailing list\nhttps://example.org/listinfo/kiln\n"
	gmail    = "On Fri, 1 Mar 2024 at 01:00, Mira <mira@example.org> wrote:\n"
)

func holding(texts ...string) Earlier {
	var t Thread
	for _, text := range texts {
		t.Add(text, "Mira", 0)
	}
	return Earlier{func() *Thread { return &t }, 1}
}

// ownText returns the words of a mail that are not history.
func ownText(subject, text string, earlier Earlier) string {
	var b Body
	b.Set(text, patch.Parse(text))
	b.MarkHistory(&message.Message{Subject: subject, Text: text}, earlier, true)
	var words []string
	for _, l := range b.Lines {
		if l.Origin == Own {
			words = append(words, strings.Fields(text[l.Start:l.End])...)
		}
	}
	return strings.Join(words, " ")
}

func TestHistoryIsKnownByItsShape(t *testing.T) {
	for name, heading := range map[string]string{
		"Outlook":          outlook,
		"double spacing":   strings.ReplaceAll(outlook, "\n", "\n\n"),
		"Hotmail":          "Date: Fri, 1 Mar 2024 01:00\nFrom: mira at example.org\nTo: kiln\nSubject: Shelves\n\n",
		"wrapped":          "-----Mensaje original-----\nDe: kiln en example.org [mailto:kiln@example.org] En\nnombre de Mira\nEnviado el: viernes\nPara: kiln\nAsunto: [kiln] Shelves\n\n",
		"another language": "Saatja: Mira <mira@example.org>\nSaadetud: 1. märts 2024 01:00\nAdressaat: kiln\nTeema: Shelves\n\n",
		"Lotus Notes":      "Mira <mira@example.org>\nSent by: kiln\n03/01/2024 01:00 AM\n\nTo\nkiln\ncc\n\nSubject\nShelves\n\n",
		"no marks":         gmail + "\n",
		"hidden address":   "Am 01.03.2024 um 01:00 schrieb Mira <hidden>:\n",
	} {
		text := "Turn it over.\n\n" + heading + question
		for _, earlier := range []Earlier{{}, holding(question)} {
			if got := ownText("Re: Shelves", text, earlier); got != "Turn it over." {
				t.Errorf("%s leaves %q", name, got)
			}
		}
		if spans := History(&message.Message{Subject: "Re: Shelves", Text: text}, Earlier{}); len(spans) != 1 || text[spans[0].Start:spans[0].End] != heading+question {
			t.Errorf("%s has history at %v", name, spans)
		}
	}
}

func TestNewTextIsNeverHistory(t *testing.T) {
	const news = "Nitride shelves cost twice as much as these.\n"
	quoted := "> " + strings.Replace(question, "\n", "\n> ", 1)
	for name, c := range map[string]struct {
		subject, text, held, want string
	}{
		"an answer within history":          {"Re: Shelves", "Some notes.\n" + outlook + strings.Replace(question, "\n", "\nOurs too.\n", 1), question, "Ours too."},
		"an answer on the same line":        {"Re: Shelves", "Some notes.\n" + outlook + strings.Replace(question, "?", "? Yes", 1), question, "longer? Yes"},
		"an answer below a footer":          {"Re: Shelves", outlook + question + mailman + "It would.\n", question, "It would."},
		"an answer between footers":         {"Re: Shelves", outlook + question + mailman + "\nIt would,\nI think.\n" + mailman, question, "I think."},
		"a sign-off below two attributions": {"Re: Shelves", "Me again, with more.\n\n" + gmail + "\n> " + gmail + quoted + "\nIt would.\n\nYours,\nMira\n", question + "Yours,\nMira\n", "Yours, Mira"},
		"a sign between quotes":             {"Re: Shelves", gmail + quoted + "^^^^\n" + quoted, question, "^^^^"},
		"a note of an attachment":           {"Re: Shelves", "Look.\n" + outlook + question + "\nA non-text attachment was scrubbed...\nName: sag.png\n", question + "Name: sag.png\n", "Name: sag.png"},
		"an answer below history":           {"Re: Shelves", outlook + question + "\nIt would.\n", question, "It would."},
		"answers that are announced":        {"Re: Shelves", "See inline.\n" + outlook + news, "", "Nitride"},
		"only a greeting above":             {"Re: Shelves", "Hi Mira,\n" + outlook + news, "", "Nitride"},
		"an answer between quotes":          {"Re: Shelves", gmail + quoted + "It would.\n" + quoted, question, "It would."},
		"an answer within the marks":        {"Re: Shelves", "Notes.\n" + gmail + quoted + "> Ours did so after only a year.\n", question, "Ours did"},
		"an answer below attribution":       {"Re: Shelves", "Hello all.\nAgain.\n" + gmail + news + quoted, question, "Nitride"},
		"words before an attribution":       {"Re: Shelves", "It would. " + gmail + quoted, question, "It would."},
		"a forward":                         {"Re: Shelves", "Look.\n---------- Forwarded message ---------\n" + outlook + news, question, "Nitride"},
		"a forward with marks":              {"Re: Shelves", "Look.\nBegin forwarded message:\n\n> From: Wei\n> Subject: Prices\n>\n> " + news, question, "Nitride"},
		"a forward by its subject":          {"[kiln] FW: Shelves", "Look at it.\n" + outlook + news, question, "Nitride"},
		"mail on another subject":           {"Re: Glazes", "Look at it.\n" + outlook + news, question, "Nitride"},
		"a pasted commit":                   {"Re: Shelves", "Try it.\n\nFrom: Wei <wei@example.org>\nDate: Fri, 1 Mar 2024 01:00\nSubject: Shelves\n\n" + news, question, "Nitride"},
		"a session":                         {"Re: Shelves", gmail + quoted + "\nThis works.\n\n> sag <- c(1, 2)\n> mean(sag)\n", question, "mean(sag)"},
		"a citation":                        {"Re: Shelves", "The catalogue says:\n\n> " + news, question, "Nitride"},
		"a log that was posted before":      {"Re: Shelves", "Still the same.\n" + question, question, "thicker"},
	} {
		if got := ownText(c.subject, c.text, holding(c.held)); !strings.Contains(got, c.want) {
			t.Errorf("%s: %q lacks %q", name, got, c.want)
		}
	}
}

func TestWhatServersAddDoesNotSplitHistory(t *testing.T) {
	const disclaimer = "This message is confidential, and intended only for its addressee. If you have had it in error, notify the sender at once and delete it from each of your machines.\n"
	for name, c := range map[string]struct{ subject, history, held string }{
		"a note above the footer":   {"Re: Shelves", outlook + question + "\n[[alternative HTML version deleted]]\n\n" + mailman, ""},
		"two footers":               {"Re: Shelves", outlook + question + mailman + "\n" + strings.Repeat("\n", 15) + outlook + question, question},
		"a rule that was wrapped":   {"Re: Shelves", gmail + "> Why?\n> --------\n-----\n> Mira\n", ""},
		"a disclaimer in common":    {"Re: Shelves", outlook + "Why does it sag?\n\n" + disclaimer, disclaimer},
		"only a first line marked":  {"Re: Shelves", gmail + "> " + strings.Repeat("sag ", 16) + "\n" + question + question + "> Mira\n", question},
		"no attribution and no Re:": {"Shelves", "> Why?\n> " + strings.Replace(mailman, "\n", "\n> ", 2), ""},
	} {
		if got := ownText(c.subject, "Turn it over.\n\n"+c.history, holding(c.held)); got != "Turn it over." {
			t.Errorf("%s leaves %q", name, got)
		}
	}
}

func TestThreadHoldsOnlyEarlierMailHoweverWrapped(t *testing.T) {
	text := "Look.\n---------- Forwarded message ---------\n" + outlook + "The top shelf<https://example.org/> of my\nkiln sags with each firing. Would a thicker\none last any longer?\n"
	earlier := holding(question)
	if got := ownText("Fwd: Shelves", text, earlier); got != "Look." {
		t.Errorf("a forward that the thread holds leaves %q", got)
	}
	earlier.Turn = 0
	if got := ownText("Fwd: Shelves", text, earlier); !strings.Contains(got, "thicker") {
		t.Errorf("a forward that only later mail holds leaves %q", got)
	}
}

func TestFooters(t *testing.T) {
	const shared = "========\nThis list is kept by the guild of potters.\n"
	var thread Thread
	thread.Add("Why?\n"+shared, "Mira", 0)
	thread.Add("Because.\n"+shared, "Tobin", 1)
	for ending, want := range map[string]Kind{
		shared: Footer,
		"========\nThese words are the author's own, and new.\n": Prose,
		"This message is confidential, and intended only for its addressee. If you have had it in error, notify the sender at once and delete it from each of your machines.\n":  Disclaimer,
		"The recipe is confidential, and was intended only for the guild. If you have had it in error, notify the secretary at once and delete it from each of your machines.\n": Prose,
		"A non-text attachment was scrubbed...\nName: sag.png\n": Note,
	} {
		var b Body
		b.Set("Because.\n\n"+ending, nil)
		if b.MarkSharedFooter(&thread); b.Lines[0].Kind != Prose || b.Lines[len(b.Lines)-1].Kind != want {
			t.Errorf("%q gives %+v, want kind %d", ending, b.Lines, want)
		}
	}
}

func TestSummarySkipsWhatIsNotSaid(t *testing.T) {
	for text, want := range map[string]string{
		"Hi Mira,\n\nTurn it.\n\n" + outlook + question:                                         "Turn it.",
		"Hi, it broke again today\n":                                                            "Hi, it broke again today",
		"El 1 de marzo de 2024 01:00, Mira Okonedo\n<mira@example.org> escribió:\n> ¿Y?\nSí.\n": "Sí.",
		"2024年3月1日(金) 1:00 Mira <mira@example.org>:\n> Why?\n[cid:a]\nHeat.\n":                  "Heat.",
		gmail + "> Why?\n":                 "Why?",
		"Hello!\n":                         "Hello!",
		"---\n ramp.c | 1 +\n":             "--- ramp.c | 1 +",
		"________\nTo unsubscribe, ask.\n": "________ To unsubscribe, ask.",
		" \n":                              "",
	} {
		if got := Summary(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
