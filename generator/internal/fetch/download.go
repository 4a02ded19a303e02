package fetch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/threadpress/threadpress/generator/internal/mbox"
	"github.com/threadpress/threadpress/generator/internal/source"
)

// A version is how a file was when it was last downloaded.
type version struct {
	ETag     string `json:"etag,omitempty"`
	Modified string `json:"modified,omitempty"`
	Size     int64  `json:"size,omitempty"`
	// End is the digest of the last [overlap] bytes of a plain mbox.
	End string `json:"end,omitempty"`
}

// overlap is how much of a file is asked for again, to see that it has only grown.
const overlap = 4096

// isRecent reports whether the file may be made anew for each request. Such a
// version is not worth a change to the record.
func (v version) isRecent() bool {
	modified, err := http.ParseTime(v.Modified)
	return err != nil || time.Since(modified) < time.Hour
}

// errUnchanged says that a file is still in the version that is held.
var errUnchanged = errors.New("the file is unchanged")

// A download is a file of mail in the scratch folder, until the next download.
type download struct {
	url  *url.URL
	path string
	version
	empty bool
}

// download saves a file of mail, unless it is still in the version held. If that
// has an End, and the file has only grown, it saves only what was added.
func (w web) download(ctx context.Context, u *url.URL, held version, limit int64) (download, error) {
	d := download{url: u, path: w.folder.work(scratchName, "download")}
	header := http.Header{}
	if held.ETag != "" {
		header.Set("If-None-Match", held.ETag)
	} else if held.Modified != "" {
		// If-Modified-Since would miss mail that came in the same second.
		if reply, err := w.client.send(ctx, http.MethodHead, u, nil, nil); err == nil {
			_ = reply.Body.Close()
			if reply.Header.Get("Last-Modified") == held.Modified && reply.ContentLength == held.Size {
				return d, errUnchanged
			}
		} else if code := statusOf(err); code != http.StatusMethodNotAllowed && code != http.StatusNotImplemented && code != http.StatusForbidden {
			return d, err
		}
	}
	if held.End != "" {
		header.Set("Range", fmt.Sprintf("bytes=%d-", held.Size-overlap))
	}
	reply, err := w.client.send(ctx, http.MethodGet, u, header, nil)
	if statusOf(err) == http.StatusRequestedRangeNotSatisfiable && held.End != "" {
		return w.download(ctx, u, version{}, limit)
	} else if err != nil {
		return d, err
	}
	defer reply.Body.Close()
	if reply.StatusCode == http.StatusNotModified {
		return d, errUnchanged
	}
	d.version = version{ETag: reply.Header.Get("ETag"), Modified: reply.Header.Get("Last-Modified")}
	body := bufio.NewReaderSize(reply.Body, mbox.Lookahead)
	if reply.StatusCode == http.StatusPartialContent {
		end := make([]byte, overlap)
		_, err := io.ReadFull(body, end)
		if next, _ := body.Peek(len("From ")); err != nil || digestOf(end).String() != held.End || string(next) != "From " {
			_ = reply.Body.Close()
			return w.download(ctx, u, version{}, limit)
		}
		d.Size = held.Size
	}
	return d, w.save(&d, reply, body, limit)
}

// save writes body to d's file, and completes d.
func (w web) save(d *download, reply *http.Response, body *bufio.Reader, limit int64) error {
	head, err := body.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return w.client.failure(d.url, networkError(err))
	} else if isMarkup(head) {
		return w.client.failure(d.url, notAsked("mail"))
	}
	plain := strings.HasPrefix(string(head), "From ")
	file, err := os.Create(d.path)
	if err != nil {
		return diskError(err)
	}
	defer file.Close()
	if err := w.client.copyBody(io.MultiWriter(file, &megabytes{transfer: w.transfer, total: reply.ContentLength}), reply, body, limit); err != nil {
		return err
	}
	size, _ := file.Seek(0, io.SeekCurrent) // cannot fail on a file that was just written
	end := make([]byte, min(size, overlap))
	if _, err := file.ReadAt(end, size-int64(len(end))); err != nil {
		return diskError(err)
	}
	// When only the connection's end marks the reply's, its last line is the one sign of a cut.
	if plain && reply.ContentLength < 0 && reply.TransferEncoding == nil && end[len(end)-1] != '\n' {
		return w.client.failure(d.url, networkError(io.ErrUnexpectedEOF))
	}
	if d.Size, d.empty = d.Size+size, size == 0; plain && size >= overlap && !reply.Uncompressed {
		d.End = digestOf(end).String()
	}
	if d.ETag+d.Modified == "" {
		d.version = version{}
	}
	return nil
}

// megabytes shows the progress of a download, once that is large enough to wait for.
type megabytes struct {
	*transfer
	done, total int64
}

func (m *megabytes) Write(b []byte) (int, error) {
	if m.done += int64(len(b)); m.done > 10e6 {
		m.progressOf("megabytes", int(m.done/1e6), int(max(m.total, 0)/1e6))
	}
	return len(b), nil
}

// addExport stages the mail that a server makes anew for each request, and
// returns how many messages that has.
func (w web) addExport(ctx context.Context, u *url.URL, mayBeEmpty bool) (int, error) {
	d, err := w.download(ctx, u, version{}, w.DownloadBytes)
	if err != nil {
		return 0, err
	} else if d.empty && !mayBeEmpty {
		return 0, w.client.failure(u, notAsked("mail"))
	}
	return w.addAll(ctx, d)
}

// addAll stages the mail of a download, in any format that a source can have,
// and returns how many messages it has. A download with none is an error, unless it is empty.
func (w web) addAll(ctx context.Context, d download) (count int, err error) {
	if d.empty || isEmptyGzip(d.path) {
		return 0, nil
	}
	store := source.NewStore(filepath.Dir(d.path), nil)
	defer store.Close()
	var notStored error
	err = store.Scan(ctx, d.path, func(e source.Entry) error {
		count++
		message, err := store.Read(e.Locator, nil)
		if err != nil {
			return err
		}
		if int64(len(message)) > w.MessageBytes {
			w.warn("a message is too large to store", d.url.String(), fmt.Sprintf("number %d", count))
			return nil
		}
		notStored = w.add(message, e.Arrival)
		return notStored
	}, func(problem source.Warning) { w.warn(problem.Kind, d.url.String(), problem.Detail) })
	switch {
	case err == nil || notStored != nil:
		return count, err
	case errors.Is(err, source.ErrNoMail):
		return 0, w.client.failure(d.url, notAsked("mail"))
	}
	// With a part of the file staged, the transfer must stop, which drops that.
	if err = errors.New(strings.TrimPrefix(err.Error(), d.path+": ")); count == 0 {
		err = damagedError{err}
	}
	return 0, w.client.failure(d.url, err)
}

// isEmptyGzip reports whether a file is nothing, compressed, as is the export of a quiet month.
func isEmptyGzip(path string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() > 512 {
		return false
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = gunzip(data, 512)
	}
	return err == nil && len(data) == 0
}
