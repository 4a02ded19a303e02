package fetch

import (
	"context"
	"fmt"
	"net/url"
)

// The kinds of archive that an HTTP address can hold. They are stored in records.
const (
	kindMbox        = "mbox"
	kindMboxIndex   = "mbox-index"
	kindPipermail   = "pipermail"
	kindHyperKitty  = "hyperkitty"
	kindPonyMail    = "ponymail"
	kindPublicInbox = "public-inbox"
)

// A webState starts the state of every kind.
type webState struct {
	Kind string `json:"kind"`
	// Path is where on the server the archive was found, with any query.
	Path string `json:"path,omitempty"`
}

// web is a transfer over HTTP.
type web struct {
	*transfer
	client *client
	head   webState
	// archive is head.Path on the owner's host.
	archive *url.URL
}

// fetchHTTP finds out once what kind of archive the URL holds. After that, a
// reply of another kind is an error, and never a reason to start again.
func fetchHTTP(ctx context.Context, t *transfer) error {
	w := web{transfer: t, client: newClient(&t.remote)}
	defer w.client.close()
	if err := t.resume(&w.head); err != nil {
		return err
	}
	if w.head.Kind == "" {
		t.progress(0, 0)
		found, err := w.client.identify(ctx, t.url)
		if err != nil {
			return err
		}
		if !found.isList() {
			return fmt.Errorf("this is not the archive of one list: it may be a server's front page, or a check for robots; give the address of a list's archive, or find them all with \"threadpress init --from %s\"", t.url)
		}
		w.head = webState{found.kind, found.url.RequestURI()}
	}
	var err error
	if w.archive, err = t.url.Parse(w.head.Path); err != nil {
		return err
	}
	switch w.head.Kind {
	case kindMbox, kindMboxIndex:
		return w.mboxFiles(ctx)
	case kindPipermail:
		return w.pipermail(ctx)
	case kindHyperKitty:
		return w.hyperKitty(ctx)
	case kindPonyMail:
		return w.ponyMail(ctx)
	case kindPublicInbox:
		return w.publicInbox(ctx)
	}
	return fmt.Errorf("the record calls it a %q archive, which this release cannot fetch; use a newer threadpress", w.head.Kind)
}
