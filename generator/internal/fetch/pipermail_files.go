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

	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// isAttachmentPath matches the paths that Mailman gives attachments: a day, a
// hash and a name. Anyone can write a note, so no other path is fetched or stored.
var isAttachmentPath = regexp.MustCompile(`^attachments/\d{8}/\w{1,64}/[^/.\x00-\x1f][^/\x00-\x1f]{0,199}$`).MatchString

// finishVolume stages the attachments and pages of a volume that are not yet
// held, and calls each with their count after every one.
func (w web) finishVolume(ctx context.Context, dir *url.URL, name string, each func(stored int) error) error {
	text, err := w.storedVolume(name)
	if err != nil {
		return err
	}
	wanted := slices.DeleteFunc(pipermail.AttachmentPaths(text), func(file string) bool { return !isAttachmentPath(file) })
	pages, err := w.pagesOf(ctx, dir, name)
	if err != nil {
		return err
	}
	stored := 0
	for _, file := range append(wanted, pages...) {
		target := filepath.Join(w.origin.Folder, file)
		if _, err := os.Stat(w.folder.current(target)); err == nil || !filepath.IsLocal(target) {
			continue
		}
		u := under(dir, file, nil)
		p, err := w.client.get(ctx, u, w.MessageBytes)
		if _, moved := errors.AsType[redirectError](err); moved || isAbsent(err) || errors.Is(err, errTooLarge) {
			// If the index is refused too, it is this program that is barred, and for now.
			if statusOf(err) == http.StatusForbidden {
				if _, err := w.client.page(ctx, w.archive); err != nil {
					return err
				}
			}
			if isAbsent(err) {
				w.warn("an attachment or page is not on the server", u.String())
			} else {
				w.warn("an attachment or page is left out", err.Error())
			}
			continue
		} else if err != nil {
			return err
		}
		if !w.isGenuine(ctx, dir, file, p) {
			return w.client.failure(u, notAsked("an attachment or page of the archive"))
		}
		if err := w.folder.stage(target, p.data); err != nil {
			return err
		}
		stored++
		if err := each(stored); err != nil {
			return err
		}
	}
	return nil
}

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
			if pipermail.IsPage(file) && isPlainName(file) && len(file) < 20 {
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
