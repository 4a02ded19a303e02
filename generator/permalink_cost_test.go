package generator

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// BenchmarkPermalinkFetches counts what Chromium fetches, headers and all, to show
// a packed message with a cold cache, from a host that compresses nothing.
func BenchmarkPermalinkFetches(b *testing.B) {
	const samples = 101
	c := benchConfig(b)
	c.Layout = "packed"
	var listing bytes.Buffer
	if _, err := Messages(b.Context(), c, &listing); err != nil {
		b.Fatal(err)
	}
	if _, err := Build(b.Context(), c); err != nil {
		b.Fatal(err)
	}
	messages := slices.Collect(bytes.Lines(listing.Bytes()))
	browser, root := testenv.Browser(b), testenv.Serve(b, c.Output, "/")
	var costs []int64
	for i := range samples {
		var message struct{ URL string }
		if err := json.Unmarshal(messages[i*len(messages)/samples], &message); err != nil {
			b.Fatal(err)
		}
		private := browser.MustIncognito()
		page := private.MustPage()
		var fetched atomic.Int64
		go page.EachEvent(func(e *proto.NetworkLoadingFinished) { fetched.Add(int64(e.EncodedDataLength)) })()
		idle := page.MustWaitRequestIdle()
		page.MustNavigate(root + message.URL).MustElement("article:target")
		idle()
		costs = append(costs, fetched.Load())
		private.MustClose()
	}
	slices.Sort(costs)
	for name, rank := range map[string]int{"median": samples / 2, "p90": samples * 9 / 10, "worst": samples - 1} {
		b.ReportMetric(float64(costs[rank])/1000, name+"-kB")
	}
}
