package search

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/message"
)

const heaterPatch = `Call kiln_heat_up() sooner.

diff --git a/drivers/kiln/old_name.c b/drivers/kiln/heat_up.c
index 447cd64..45ce688aa10f 100644
--- a/drivers/kiln/old_name.c
+++ b/drivers/kiln/heat_up.c
@@ -1,3 +1,3 @@ static int ramp_rate(void)
 	int context;
-	cone = req->slow;
+	cone = req->fast;
 > shifted;
diff --git a/logo.png b/logo.png
GIT binary patch
literal 5
zbinaryjunk

`

// sampleDocs are invented messages, numbered from 0 in date order.
func sampleDocs() []Doc {
	ann := message.Address{Name: "Ann Åberg", Address: "ann@example.org"}
	bo := message.Address{Name: "Bo Li", Address: "bo.li@mail.example.org"}
	at := func(date string) time.Time {
		t, _ := time.Parse(time.DateTime, date)
		return t
	}
	docs := []Doc{
		newDoc(0, at("2024-02-29 23:59:59"), &message.Message{Subject: "[PATCH] kiln: heat\tfaster", From: ann, To: []message.Address{bo}, Text: heaterPatch}),
		newDoc(1, at("2024-03-05 00:00:00"), &message.Message{Subject: "Re: glaze", From: bo, Cc: []message.Address{ann}, Text: "The glaze\n> quoted sooner\ncracked. Ask <hidden> today.\n"}),
		newDoc(2, at("2024-03-05 23:59:59"), &message.Message{Subject: "窑炉温度", From: bo, Text: "ガス窯の温度 and one glaze, heat and more heat\n"}),
		newDoc(3, at("2025-01-10 12:00:00"), &message.Message{Subject: "Log", From: ann, Text: "--force the café\nmkfs.ext4 -zlz4 -b 4096 gives -EINVAL in std::vector\n", Attachments: []message.Attachment{{Name: "firing.log", Text: "thermocouple glaze"}}}),
	}
	docs[0].IsPatch = true
	docs[1].Message.Arrival = at("2024-04-01 09:00:00")
	docs[3].Lists = []string{"kiln", "Kiln-Users"}
	return docs
}

func askSample(t *testing.T, work task) []answer {
	t.Helper()
	work.Now = time.Date(2025, 1, 24, 8, 0, 0, 0, time.UTC)
	return ask(t, sampleDocs(), []Segment{{End: 2}, {Start: 2, End: 4}}, work)
}

func TestQueries(t *testing.T) {
	tests := [][2]string{
		{"glaze", "3 2 1"}, {"GLAZE cracked", "1"}, {"glaze AND cracked", "1"}, {"CAFE", "3"}, {"aberg", "3 0"},
		{"glaze -cracked", "3 2"}, {"glaze NOT cracked", "3 2"}, {"-glaze", "0"}, {"-(glaze OR sooner)", ""},
		{"cracked OR glaze cafe", "3 1"}, {"(cracked OR glaze) cafe", "3"}, {"thermo*", "3"}, {"ORange", ""},
		{`"the glaze"`, "1"}, {`“one glaze”`, "2"}, {`"glaze the"`, ""}, {`"one gla*"`, "2"}, {"--force", "3"},
		{"kiln_heat_up", "0"}, {"heat_up", "0"}, {"kiln_heat", "0"}, {"b:up", "0"}, {`b:"up"`, ""}, {"kiln_he", ""},
		{"kiln_heat_up()", "0"}, {"req->fast", "0"}, {"kiln: heat", "0"}, {"glaze & cracked", "1"},
		{"drivers/kiln/heat_up.c", "0"}, {"drivers/kiln", "0"}, {"heat_up.c", "0"},
		{"dfn:drivers/kiln/heat_up.c", "0"}, {"dfn:drivers/kiln/", "0"}, {"dfn:kiln", "0"}, {"dfn:heat_up.c", "0"},
		{"dfn:old_name.c", "0"}, {"dfn:heat_up.h", ""}, {"dfn:logo.png", "0"},
		{"dfhh:ramp_rate", "0"}, {"dfa:slow", "0"}, {"dfb:slow", ""}, {"dfb:fast", "0"}, {"dfb:context", ""},
		{"温度", "2"}, {"s:炉温", "2"}, {"ｶﾞｽ", "2"}, {"カス", ""}, {"度温", ""},
		{"s:glaze", "1"}, {"s:(log OR glaze)", "3 1"}, {"nq:glaze", "3 2 1"}, {"bs:faster", "0"}, {"b:faster", ""},
		{"f:ann@example.org", "3 0"}, {"f:@mail.example.org", "2 1"}, {`f:"bo li"`, "2 1"},
		{"t:bo", "0"}, {"c:ann", "1"}, {"tc:ann", "1"}, {"a:ann", "3 1 0"}, {"n:firing.log", "3"},
		{"m:2@example.org", "2"}, {"m:<2@Example.org>", "2"}, {"m:2", ""}, {"m:2*", "2"},
		{"l:kiln", "3 2 1 0"}, {"l:kiln-users", "3"}, {"is:patch", "0"}, {"has:attachment", "3"},
		{"d:2024-03-05..2024-03-05", "2 1"}, {"d:2024-01..2024-02", "0"}, {"d:2024", "2 1 0"}, {"d:2025..", "3"},
		{"d:..20240304", "0"}, {"d:2.weeks.ago..", "3"}, {"d:13.days.ago..", ""}, {"d:..1.month.ago", "2 1 0"}, {"d:last.year..today", "3 2 1 0"},
		{"rt:2024-04", "1"}, {"rt:2024-03-05", "2"}, {"rt:..2024-03", "2 0"}, {"rt:1711929600..", "3 1"}, {"d:2024-04", ""},
		{"dfctx:context", "0"}, {"dfctx:slow", ""}, {"dfctx:sooner", ""}, {"context", "0"}, {`"context cone"`, "0"},
		{"dfpre:447cd64", "0"}, {"dfpost:447cd64", ""}, {"dfpost:45CE688", "0"}, {"dfblob:447cd64", "0"}, {"dfblob:45ce688aa10f", "0"},
		{"dfpre:447cd64e0123456789abcdef0123456789abcdef", "0"}, {"dfpost:45ce688b", ""}, {"447cd64", "0"}, {`"index 447cd64"`, "0"},
		{"subject:glaze", "1"}, {"S:glaze", "1"}, {"Subject: glaze", "1"}, {"From: Bo Li", "2 1"}, {"FROM:ann@example.org", "3 0"},
		{"to:bo", "0"}, {"Cc:ann", "1"}, {"date:2025", "3"}, {"list:kiln-users", "3"}, {"IS:Patch", "0"}, {"-subject:glaze glaze", "3 2"},
		{"std::vector", "3"}, {"-EINVAL", "3"}, {"glaze -EINVAL", "3"}, {"glaze NOT EINVAL", "2 1"}, {"mkfs.ext4 -zlz4", "3"}, {"glaze -b", "3"},
		// What is not indexed, and what a phrase does not cross.
		{"quoted", ""}, {"shifted", "0"}, {"hidden", ""}, {"zbinaryjunk", ""}, {`"glaze cracked"`, ""}, {`"ask today"`, ""}, {`"faster ann"`, ""},
	}
	var work task
	for _, test := range tests {
		work.Queries = append(work.Queries, test[0])
	}
	for i, got := range askSample(t, work) {
		if urls := strings.Join(got.URLs, " "); urls != tests[i][1] || got.Error != "" {
			t.Errorf("%s: got %q %s, want %q", tests[i][0], urls, got.Error, tests[i][1])
		}
	}
}

func TestMalformedQueries(t *testing.T) {
	tests := [][2]string{
		{`"glaze`, "no closing quotation mark"}, {"(glaze", "no “)”"}, {"glaze)", "no “(”"},
		{"glaze OR", "OR needs"}, {"OR glaze", "OR needs"}, {"AND glaze", "AND needs"}, {"glaze NOT", "NOT needs"},
		{"s: glaze", "s: needs a value"}, {"s:++", "s: needs a word"}, {"*", "no words"}, {"()", "no words"},
		{"q:glaze", "Quoted text"}, {"dfblob:kiln", "hex digits"}, {"patchid:abc", "no patchid:"}, {"rt:..", "like rt:2024"}, {"subject:", "needs a value"}, {"is:hot", "only is:patch"},
		{"d:soon", "not a date"}, {"d:2023-02-29", "no such date"}, {"d:2024-13", "no such date"},
		{"d:2025..2024", "ends before"}, {"d:..", "not a range"}, {strings.Repeat("(", 5000), "longer than"},
	}
	var work task
	for _, test := range tests {
		work.Queries = append(work.Queries, test[0])
	}
	for i, got := range askSample(t, work) {
		if !strings.Contains(got.Error, tests[i][1]) {
			t.Errorf("%.20s: got error %q, want %q", tests[i][0], got.Error, tests[i][1])
		}
	}
}

func TestHints(t *testing.T) {
	tests := [][2]string{
		{"glaze -cracked OR x", `glaze "-cracked" OR x`}, {"(glaze -EINVAL)", "(glaze NOT EINVAL)"},
		{"./fire -slowly -hot", "./fire NOT slowly -hot; ./fire -slowly NOT hot"}, {"-EINVAL -hot", `NOT EINVAL -hot; -EINVAL "-hot"`},
		{"heat.c -v2", `heat.c "-v2"`}, {"cc -O2", "cc NOT O2"}, {"cc -march=x86", "cc NOT march=x86"},
		{"colour:red", "There is no prefix colour:, so it is searched for as a word."},
		{"list: fix a leak", "list: is searched for as a word. A prefix has no space after its colon."},
		{`glaze NOT cracked -"the glaze" -(a OR b) -f:ann --force`, ""},
		{`io_uring: fix x`, ""}, {"Re: net: std::vector", ""}, {`see https://example.org/a:b C:\temp 12:30 heat.c:12`, ""},
	}
	var work task
	for _, test := range tests {
		work.Queries = append(work.Queries, test[0])
	}
	for i, got := range askSample(t, work) {
		if hints := strings.Join(got.Hints, "; "); hints != tests[i][1] || got.Error != "" {
			t.Errorf("%s: got %q %s, want %q", tests[i][0], hints, got.Error, tests[i][1])
		}
	}
}

func TestOnlyQFindsQuotes(t *testing.T) {
	docs := sampleDocs()
	docs[2].Message.Text += "  AB> a phrase that\n  AB> wraps\n"
	for i := range docs {
		docs[i].Quotes = true
	}
	tests := [][2]string{
		{"q:sooner", "1"}, {"sooner", "0"}, {"b:quoted", ""}, {"q:glaze", ""}, {"q:shifted", ""}, {`q:"that wraps"`, "2"}, {`"glaze cracked"`, ""},
	}
	work := task{Quotes: true}
	for _, test := range tests {
		work.Queries = append(work.Queries, test[0])
	}
	for i, got := range ask(t, docs, []Segment{{End: len(docs)}}, work) {
		if urls := strings.Join(got.URLs, " "); urls != tests[i][1] || got.Error != "" {
			t.Errorf("%s: got %q %s, want %q", tests[i][0], urls, got.Error, tests[i][1])
		}
	}
}

func TestBestMatchPutsTheSubjectFirst(t *testing.T) {
	got := askSample(t, task{Queries: []string{"glaze", "heat"}, Best: true})
	if urls := strings.Join(got[0].URLs, " "); urls != "1 3 2" {
		t.Errorf("got %s, want the subject and then the newer first", urls)
	}
	want := map[string]any{
		"subject": "[PATCH] kiln: heat faster", "author": "Ann Åberg", "date": "2024-02-29T23:59:59.000Z",
		"url": "0", "page": "0", "anchor": "", "thread": "", "lists": []any{"kiln"},
	}
	if !reflect.DeepEqual(got[1].First, want) {
		t.Errorf("got row %v, want %v", got[1].First, want)
	}
}
