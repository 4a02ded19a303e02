package render

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/highlight"
	"github.com/threadpress/threadpress/generator/internal/patch"
	"github.com/threadpress/threadpress/generator/internal/render/mailtext"
	"github.com/threadpress/threadpress/generator/internal/review"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// Bounds on the comments that one patch shows. The rest are listed below it.
const (
	maxReviews  = 200 // replies read
	maxComments = 500
	maxAnswer   = 4000 // bytes
	maxExcerpt  = 120
)

// A rowReview is what a message's text gets from the review of a patch.
type rowReview struct {
	notes      []note          // in order
	unplaced   []unplacedReply // for a patch, in the thread's order
	quotedFile string          // for a reply, the file that it is likeliest to quote
}

// A note stands between two lines of a text. In a patch it is a reply's comment,
// and in that reply a link back to it.
type note struct {
	at     int
	id     string    // of the comment
	other  *view.Row // the reply, or the patch
	answer string    // empty for a link back
}

// An unplacedReply says something of a patch that stands under none of its lines.
type unplacedReply struct {
	row     *view.Row
	excerpt string
}

// review returns what its review adds to a row's text, or nil. Patches come before
// their replies, and so find the comments for both.
func (r *contentReader) review(i int, text string, files []patch.File) (*rowReview, error) {
	panel := r.thread.Rows[i].Panel
	isPatch := len(files) > 0 || panel != view.None && !r.thread.Panels[panel].IsCover // its diff may be attached
	if known := r.reviews[i]; known != nil || !isPatch {
		return known, nil
	}
	own := &rowReview{}
	r.reviews[i] = own
	var target *review.Target
	for read, n := range replies(r.thread, i) {
		reply := &r.thread.Rows[n]
		if read >= maxReviews {
			own.unplaced = append(own.unplaced, unplacedReply{row: reply})
			continue
		}
		decoded, err := r.mail.Message(reply.Copies[0].Mail)
		if err != nil {
			return nil, err
		}
		if target == nil {
			target = review.NewTarget(text)
		}
		comments, missed := target.Place(decoded.Text)
		if room := maxComments - len(own.notes); len(comments) > room {
			comments, missed = comments[:room], review.Range{Start: comments[room].AnswerStart, End: comments[room].AnswerEnd}
		}
		if missed.End > 0 {
			own.unplaced = append(own.unplaced, unplacedReply{reply, excerpt(decoded.Text[missed.Start:missed.End])})
		} else if len(comments) == 0 {
			own.unplaced = append(own.unplaced, unplacedReply{reply, excerpt(decoded.Text)})
		}
		back := &rowReview{quotedFile: quotedFile(files, comments)}
		r.reviews[n] = back
		for number, c := range comments {
			id := "c" + reply.Anchor[1:] + "-" + strconv.Itoa(number+1)
			answer := body.Clip(strings.Trim(decoded.Text[c.AnswerStart:c.AnswerEnd], "\n"), maxAnswer)
			own.notes = append(own.notes, note{c.At, id, reply, strings.Clone(answer)})
			back.notes = append(back.notes, note{at: c.QuoteEnd, id: id, other: &r.thread.Rows[i]})
		}
	}
	slices.SortStableFunc(own.notes, func(a, b note) int { return cmp.Compare(a.at, b.at) })
	return own, nil
}

func excerpt(text string) string { return strings.Clone(body.Clip(body.Summary(text), maxExcerpt)) }

// replies returns the published rows below a patch, leaving out other patches and
// what is below them.
func replies(t *view.Thread, patch int) (found []int) {
	for i := patch + 1; i < t.Rows[patch].End; i++ {
		if row := &t.Rows[i]; row.Panel != view.None {
			i = row.End - 1
		} else if row.Published() {
			found = append(found, i)
		}
	}
	return found
}

// quotedFile returns the file of a reply's first comment, else the patch's first
// file in a known language.
func quotedFile(files []patch.File, comments []review.Comment) string {
	for _, c := range comments {
		for _, f := range files {
			if f.Start < c.At && c.At <= f.End {
				return f.Path()
			}
		}
	}
	for _, f := range files[:min(len(files), 50)] {
		if highlight.ForFile(f.Path()) != nil {
			return f.Path()
		}
	}
	return ""
}

// note returns a note as it stands on one page. Comments are unfolded only on a patch's own.
func (d *draft) note(at route.Page, n note) template.HTML {
	if n.answer == "" {
		return d.execute("parts/comment-link", escape(at.LinkToPart(n.other.Target, n.id)))
	}
	return d.execute("parts/comment", &view.Comment{
		ID: escape(n.id), Author: escape(n.other.Copies[0].Author), URL: escape(at.LinkTo(n.other.Target)), Date: escape(view.Minute(n.other.Date)),
		Open: at.Thread == "",
		Text: d.build(func(dst []byte) []byte { return mailtext.AppendLinked(dst, n.answer, nil, d.words) }),
	})
}

// unplaced returns the list of the replies that a patch does not show in place. On a
// thread's page they follow anyway, so there it is folded and has no excerpts.
func (d *draft) unplaced(at route.Page, replies []unplacedReply) template.HTML {
	if len(replies) == 0 {
		return ""
	}
	part := &view.Unplaced{Open: at.Thread == "", Replies: make([]view.UnplacedReply, len(replies))}
	for i, r := range replies {
		part.Replies[i] = view.UnplacedReply{Author: escape(r.row.Copies[0].Author), URL: escape(at.LinkTo(r.row.Target)), Date: escape(view.Minute(r.row.Date))}
		if part.Open {
			part.Replies[i].Excerpt = escape(bidi.Label(r.excerpt))
		}
	}
	return d.execute("parts/unplaced", part)
}
