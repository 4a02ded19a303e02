package fetch

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// isAttachmentPath matches the paths that Mailman gives attachments: a day, a
// hash and a name. Anyone can write a note, so no other path is fetched or stored.
var isAttachmentPath = regexp.MustCompile(`^attachments/\d{8}/\w{1,64}/[^/.\x00-\x1f][^/\x00-\x1f]{0,199}$`).MatchString

// finishVolume stages the attachments and pages of a volume that are not yet
// held, and calls each with their count after every one. It reports whether
// there is none left to ask for again.
func (w web) finishVolume(ctx context.Context, dir *url.URL, name string, failed *setbacks, each func(stored int) error) (finished bool, err error) {
	text, err := w.storedVolume(name)
	if err != nil {
		return false, err
	}
	wanted := slices.DeleteFunc(pipermail.AttachmentPaths(text), func(file string) bool { return !isAttachmentPath(file) })
	pages, err := w.pagesOf(ctx, dir, name)
	if stop := failed.note(err); stop != nil {
		return false, stop
	}
	finished = err == nil
	stored := 0
	for _, file := range append(wanted, pages...) {
		isNew, err := w.addFile(ctx, dir, file)
		if stop := failed.note(err); stop != nil {
			return false, stop
		}
		if finished = finished && err == nil; isNew {
			stored++
			if err := each(stored); err != nil {
				return false, err
			}
		}
	}
	return finished, nil
}

// addFile stages an attachment or page that is not held, and reports whether it did.
// One that the server will not give out is only warned of.
func (w web) addFile(ctx context.Context, dir *url.URL, file string) (bool, error) {
	target := filepath.Join(w.origin.Folder, file)
	if _, err := os.Stat(w.folder.current(target)); err == nil || !filepath.IsLocal(target) {
		return false, nil
	}
	u := under(dir, file, nil)
	p, err := w.client.get(ctx, u, w.MessageBytes)
	_, moved := errors.AsType[redirectError](err)
	// A server may try to run an attachment with a name such as fix.pl, and fail for ever.
	unrunnable := statusOf(err) == http.StatusInternalServerError && isScriptName(file)
	if statusOf(err) == http.StatusForbidden || unrunnable {
		// If the index fails too, it is the server that is down or bars this program, and for now.
		if _, err := w.client.page(ctx, w.archive); err != nil {
			return false, err
		}
	}
	switch {
	case isAbsent(err):
		w.warn("an attachment or page is not on the server", u.String())
		return false, nil
	case moved, unrunnable, errors.Is(err, errTooLarge):
		w.warn("an attachment or page is left out", err.Error())
		return false, nil
	case err != nil:
		return false, err
	case !w.isGenuine(ctx, dir, file, p):
		return false, w.client.failure(u, notAsked("an attachment or page of the archive"))
	}
	err = w.folder.stage(target, p.data)
	return err == nil, err
}

var isScriptName = regexp.MustCompile(`(?i)\.(cgi|fcgi|php\d?|pl|py|rb|sh)$`).MatchString

// pagesOf returns the paths of a volume's numbered pages.
func (w web) pagesOf(ctx context.Context, dir *url.URL, name string) (pages []string, err error) {
	for _, index := range []string{"/date.html", "/"} {
		p, err := w.client.page(ctx, under(dir, name+index, nil))
		if isAbsent(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		files := p.files()
		for _, file := range slices.Sorted(maps.Keys(files)) {
			if pipermail.IsPage(file) && fetched.IsPlainName(file) && len(file) < 20 {
				pages = append(pages, name+"/"+file)
			}
		}
		if _, isIndex := files["thread.html"]; pages == nil && !isIndex {
			return nil, w.client.failure(p.url, notAsked("the index of a volume"))
		}
		break
	}
	return pages, nil
}

// isGenuine tells a file of the archive from a page that was sent in its place.
func (w web) isGenuine(ctx context.Context, dir *url.URL, file string, p page) bool {
	switch {
	case !isAttachmentPath(file):
		return bytes.Contains(p.data, []byte("<!--beginarticle-->")) || bytes.Contains(p.data, []byte(`"date.html#`))
	case !strings.HasPrefix(p.contentType, "text/html") || !isMarkup(p.data) || bytes.HasPrefix(p.data, []byte("<tt>")):
		return true
	}
	// Mailman escapes HTML inside <tt> unless it is told not to. So this may be an
	// attachment, but not if a file that cannot exist gets a page too.
	_, err := w.client.page(ctx, under(dir, path.Dir(file)+"/absent"+path.Ext(file), nil))
	return isAbsent(err) && strings.Contains(strings.ToLower(path.Ext(file)), "htm")
}
