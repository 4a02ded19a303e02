package fetch

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
)

const testPassword = "glaze-and-grog"

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func numbers(first, last int) (all []int) {
	for n := first; n <= last; n++ {
		all = append(all, n)
	}
	return all
}

// listMail returns invented messages as a list would deliver them.
func listMail(first, last int) (messages []string) {
	for _, n := range numbers(first, last) {
		messages = append(messages, "List-Id: <dev.lists.example.org>\n"+invented(n)+".A dot starts this line.\n")
	}
	return messages
}

func mustChangeNothing(t *testing.T, dir, url string) {
	t.Helper()
	before := snapshot(t, dir)
	if mustAdd(t, dir, url, 0); !maps.Equal(snapshot(t, dir), before) {
		t.Fatal("a run with nothing new changed the folder")
	}
}

func recordedIMAPState(t *testing.T, dir string) (state imapState) {
	r, err := fetched.ReadRecord(dir)
	noError(t, err)
	noError(t, json.Unmarshal(r.Origins[0].State, &state))
	return state
}

// A serverIdentity is a self-signed certificate for this machine.
type serverIdentity struct {
	certificatePEM, keyPEM []byte
	server                 *tls.Config
}

var testIdentity = sync.OnceValue(func() serverIdentity {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{"lists.example.org"}}
	template.Subject.CommonName = "test"
	certificate, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyBytes, _ := x509.MarshalPKCS8PrivateKey(key)
	id := serverIdentity{
		certificatePEM: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		keyPEM:         pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes}),
	}
	pair, err := tls.X509KeyPair(id.certificatePEM, id.keyPEM) // It fails if any step above did.
	if err != nil {
		panic(err)
	}
	id.server = &tls.Config{Certificates: []tls.Certificate{pair}}
	return id
})

// trusting are quick options that accept the tests' certificate.
func trusting() Options {
	o := quick()
	o.authorities = x509.NewCertPool()
	o.authorities.AppendCertsFromPEM(testIdentity().certificatePEM)
	return o
}

// A lineServer is a small NNTP or IMAP server with the messages 1 to last.
type lineServer struct {
	scheme, address string

	mu        sync.Mutex
	last      int
	offersTLS bool
	// fault, if set, may answer a command in the server's place.
	fault func(command string, conn net.Conn) (answered bool)
	// heard has each command, after "plain " or "tls ".
	heard []string
}

func newLineServer(t *testing.T, scheme string, last int) *lineServer {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	s := &lineServer{scheme: scheme, address: listener.Addr().String(), last: last}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.talk(conn)
		}
	}()
	return s
}

func (s *lineServer) url() string { return s.scheme + "://" + s.address + "/dev" }

// locked runs f between commands.
func (s *lineServer) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func (s *lineServer) log() (log string) {
	s.locked(func() { log, s.heard = strings.Join(s.heard, "\n"), nil })
	return log
}

func say(w io.Writer, text string) { _, _ = io.WriteString(w, strings.ReplaceAll(text, "\n", "\r\n")) }

func (s *lineServer) talk(conn net.Conn) {
	defer conn.Close()
	greeting, answer := "200 ready\n", s.answerNNTP
	if s.scheme == "imap" {
		greeting, answer = "* OK ready\n", s.answerIMAP
	}
	say(conn, greeting)
	for lines, channel := bufio.NewScanner(conn), "plain "; lines.Scan(); {
		command := lines.Text()
		s.locked(func() {
			if s.heard = append(s.heard, channel+command); s.fault == nil || !s.fault(command, conn) {
				say(conn, answer(command))
			}
		})
		if strings.HasSuffix(command, "STARTTLS") {
			conn = tls.Server(conn, testIdentity().server)
			lines, channel = bufio.NewScanner(conn), "tls "
		}
	}
}

func (s *lineServer) answerNNTP(command string) string {
	var first, last int
	switch verb, argument, _ := strings.Cut(command, " "); {
	case verb == "CAPABILITIES" && s.offersTLS:
		return "101\nVERSION 2\nSTARTTLS\n.\n"
	case verb == "STARTTLS":
		return "382 go on\n"
	case verb == "AUTHINFO" && strings.HasPrefix(argument, "USER"):
		return "381 more\n"
	case verb == "AUTHINFO":
		return "281 welcome\n"
	case verb == "GROUP":
		return fmt.Sprintf("211 %d 1 %[1]d dev\n", s.last)
	case verb == "XOVER": // It is too old for OVER.
		_, _ = fmt.Sscanf(argument, "%d-%d", &first, &last)
		reply := "224 here\n"
		for _, n := range numbers(first, min(last, s.last)) {
			reply += fmt.Sprintf("%d\ts\tf\td\t<%[1]d@example.org>\t\t200\t3\n", n)
		}
		return reply + ".\n"
	case verb == "ARTICLE":
		_, _ = fmt.Sscan(argument, &first)
		return fmt.Sprintf("220 %d <%[1]d@example.org>\nXref: news dev:%[1]d\n%s.\n", first, strings.ReplaceAll(listMail(first, first)[0], "\n.", "\n.."))
	}
	return "500 what?\n"
}

func (s *lineServer) answerIMAP(command string) (reply string) {
	words := append(strings.Fields(command), "")
	switch words[1] {
	case "CAPABILITY":
		if reply = "* CAPABILITY IMAP4rev1 SASL-IR AUTH=ANONYMOUS\n"; s.offersTLS {
			reply = "* CAPABILITY IMAP4rev1 STARTTLS\n"
		}
	case "EXAMINE":
		reply = fmt.Sprintf("* %d EXISTS\n* OK [UIDVALIDITY 7] .\n* OK [UIDNEXT %d] .\n", s.last, s.last+1)
	case "UID":
		var first, last int
		if n, _ := fmt.Sscanf(strings.Replace(words[3], "*", "999", 1), "%d:%d", &first, &last); n == 1 {
			last = first
		}
		for _, n := range numbers(first, min(last, s.last)) {
			item := "RFC822.SIZE 200"
			if strings.Contains(command, "HEADER.FIELDS") {
				item = "BODY[HEADER.FIELDS (LIST-ID)] " + imapLiteral("List-Id: <dev.lists.example.org>\n\n")
			} else if strings.Contains(command, "BODY.PEEK[]") {
				item = "BODY[] " + imapLiteral(listMail(n, n)[0])
			}
			reply += fmt.Sprintf("* %d FETCH (UID %[1]d %s)\n", n, item)
		}
	}
	return reply + words[0] + " OK done\n"
}

func imapLiteral(text string) string {
	return fmt.Sprintf("{%d}\n%s", len(text)+strings.Count(text, "\n"), text)
}

func TestFaultsOfNNTPAndIMAPChangeNothing(t *testing.T) {
	const page = "<!doctype html>\n<title>Are you a robot?</title>\n"
	hangUp := func(conn net.Conn) { _ = conn.Close() }
	wait := func(net.Conn) {}
	repeat := func(text string, every time.Duration) func(net.Conn) {
		return func(conn net.Conn) {
			for _, err := io.WriteString(conn, text); err == nil; _, err = io.WriteString(conn, text) {
				time.Sleep(every)
			}
		}
	}
	flood := repeat(strings.Repeat("x", 1<<16), 0)
	// A fault strikes the command that holds at. It says reply, with TAG filled in, and then acts.
	for name, fault := range map[string]struct {
		at, reply string
		then      func(net.Conn)
		want      string
	}{
		"nntp refuses":            {"GROUP", "502 no\n", wait, `502 "no"`},
		"nntp sends a page":       {"GROUP", page, wait, "not NNTP"},
		"nntp endless line":       {"GROUP", "211 ", flood, "never ends"},
		"nntp listing cut short":  {"XOVER 3", "224 here\n", hangUp, "cut short"},
		"nntp endless listing":    {"XOVER 3", "224 here\n", flood, "never ends"},
		"nntp goes away":          {"ARTICLE 4", "400 closing\n", hangUp, "400"},
		"nntp cut short":          {"ARTICLE 4", "220 4 <4@example.org>\nFrom: a@example.org\n\nHalf", hangUp, "cut short"},
		"nntp stalls":             {"ARTICLE 4", "220 4 <4@example.org>\n", wait, "too long"},
		"nntp trickles":           {"ARTICLE 4", "220 4 <4@example.org>\n", repeat("x", time.Millisecond), "too long"},
		"nntp endless article":    {"ARTICLE 4", "220 4 <4@example.org>\n", flood, "never ends"},
		"nntp page for mail":      {"ARTICLE 4", "220 4 <4@example.org>\n" + page + ".\n", wait, "in place of a message"},
		"nntp another article":    {"ARTICLE 4", "220 1 <1@example.org>\n" + invented(1) + ".\n", wait, "in place of a message"},
		"imap refuses":            {"EXAMINE", "TAG NO over quota\n", wait, "over quota"},
		"imap sends a page":       {"EXAMINE", page, wait, "not IMAP"},
		"imap endless line":       {"EXAMINE", "* OK ", flood, "never ends"},
		"imap endless chatter":    {"SIZE", "", repeat(strings.Repeat("* OK "+strings.Repeat("x", 999)+"\r\n", 64), 0), "never ends"},
		"imap limits the rate":    {"PEEK[]", "TAG NO [LIMIT] slow down\n", wait, "slow down"},
		"imap cut short":          {"PEEK[]", "* 3 FETCH (UID 3 BODY[] {900}\n" + listMail(3, 3)[0], hangUp, "cut short"},
		"imap stalls":             {"PEEK[]", "* 3 FETCH (UID 3 BODY[] {900}\n", wait, "too long"},
		"imap trickles":           {"PEEK[]", "* 3 FETCH (UID 3 BODY[] {900000}\n", repeat("x", time.Millisecond), "too long"},
		"imap endless message":    {"PEEK[]", "* 3 FETCH (UID 3 BODY[] {9000000000}\n", flood, "never ends"},
		"imap page for mail":      {"PEEK[]", "* 3 FETCH (UID 3 BODY[] " + imapLiteral(page) + ")\nTAG OK done\n", wait, "in place of a message"},
		"imap withholds mail":     {"PEEK[]", "* 3 FETCH (UID 3 BODY[] NIL)\nTAG OK done\n", wait, "did not send it"},
		"imap withholds a header": {"HEADER", "TAG OK done\n", wait, "did not send it"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, dir := newLineServer(t, name[:4], 2), t.TempDir()
			mustAdd(t, dir, server.url(), 2)
			before := snapshot(t, dir)
			server.locked(func() {
				server.last = 4
				server.fault = func(command string, conn net.Conn) bool {
					if strings.Contains(command, fault.at) {
						say(conn, strings.ReplaceAll(fault.reply, "TAG", strings.Fields(command)[0]))
						fault.then(conn)
					}
					return strings.Contains(command, fault.at)
				}
			})
			o := quick()
			if o.MessageBytes, o.PageBytes = 1<<20, 1<<20; fault.want == "too long" {
				o.Stall, o.Reply = 200*time.Millisecond, 300*time.Millisecond
			}
			mustFail(t, update(t, dir, server.url(), o).Err, server.url(), fault.want)
			if !maps.Equal(snapshot(t, dir), before) {
				t.Error("the folder changed")
			}
			server.locked(func() { server.fault = nil })
			mustAdd(t, dir, server.url(), 2)
			mustHold(t, dir, 1, 2, 3, 4)
		})
	}
}

func TestNNTPAndIMAPAskOnlyForWhatIsNew(t *testing.T) {
	for scheme, newMail := range map[string]string{"nntp": "ARTICLE 31", "imap": "FETCH 31 "} {
		server, dir := newLineServer(t, scheme, 30), t.TempDir()
		mustAdd(t, dir, server.url(), 30)
		if got, want := storedMail(t, dir)[0], listMail(1, 1)[0]; got != want {
			t.Errorf("%s stored\n%s\nwant\n%s", scheme, got, want)
		}
		server.log()
		mustChangeNothing(t, dir, server.url())
		if log := server.log(); strings.Count(log, "\n") > 7 || strings.Contains(log, "ARTICLE") || strings.Contains(log, "FETCH") {
			t.Errorf("with nothing new, %s asked\n%s", scheme, log)
		}
		server.locked(func() { server.last++ })
		mustAdd(t, dir, server.url(), 1)
		if log := server.log(); strings.Count(log, "ARTICLE")+strings.Count(log, "PEEK[]") != 1 || !strings.Contains(log, newMail) {
			t.Errorf("for one new message, %s asked\n%s", scheme, log)
		}

		// A message that is too large is passed over, with a warning.
		server.locked(func() { server.last++ })
		o := quick()
		o.MessageBytes = 100
		if got := update(t, dir, server.url(), o); got.Err != nil || got.Added != 0 || got.Warnings.Count() != 1 {
			t.Errorf("%s: %+v", scheme, got)
		}
	}
}

func TestNNTPGroupNumberedAnew(t *testing.T) {
	server, dir := newLineServer(t, "nntp", 3), t.TempDir()
	mustAdd(t, dir, server.url(), 3)
	// Older mail has been put in front, there is a long gap, and one article expires after it is listed.
	articles := map[int]int{1: 10, 2: 1, 3: 2, 4: 3, 5: 0, 100_000: 11}
	server.locked(func() {
		server.last = 100_000
		server.fault = func(command string, conn net.Conn) bool {
			var first, last int
			if _, err := fmt.Sscanf(command, "OVER %d-%d", &first, &last); err == nil {
				say(conn, "224 here\n")
				for number, n := range articles {
					if first <= number && number <= last {
						say(conn, fmt.Sprintf("%d\ts\tf\td\t<%d@example.org>\t\t\t\n", number, n))
					}
				}
				say(conn, ".\n")
			} else if _, err := fmt.Sscanf(command, "ARTICLE %d", &first); err != nil {
				return false
			} else if n := articles[first]; n == 0 {
				say(conn, "423 expired\n")
			} else {
				say(conn, fmt.Sprintf("220 %d <%d@example.org>\nXref: news dev:%[1]d\n%[3]s.\n", first, n, strings.ReplaceAll(listMail(n, n)[0], "\n.", "\n..")))
			}
			return true
		}
	})
	mustAdd(t, dir, server.url(), 2)
	mustHold(t, dir, 1, 2, 3, 10, 11)
	if listings := strings.Count(server.log(), "OVER"); listings > 25 {
		t.Errorf("the gap took %d listings", listings)
	}
}

func TestNNTPAndIMAPSendPasswordsOnlyOverTLS(t *testing.T) {
	t.Setenv(fetched.PasswordVariable, testPassword)
	for _, scheme := range []string{"nntp", "imap"} {
		for _, test := range []struct {
			offersTLS   bool
			options     Options
			sent, fails string
		}{
			{true, trusting(), "tls", ""},
			{true, quick(), "", "certificate"},
			{false, trusting(), "", "only over TLS"},
		} {
			server := newLineServer(t, scheme, 1)
			server.locked(func() { server.offersTLS = test.offersTLS })
			// The URL names a host that is not loopback, and the connection goes to the test's server.
			test.options.dialInstead = server.address
			got := update(t, t.TempDir(), (&url.URL{Scheme: scheme, User: url.User("ada"), Host: "lists.example.org", Path: "/dev"}).String(), test.options)
			sent := ""
			for line := range strings.Lines(server.log()) {
				if strings.Contains(line, testPassword) {
					sent += strings.Fields(line)[0]
				}
			}
			if sent != test.sent || (got.Err == nil) != (test.fails == "") || !strings.Contains(fmt.Sprint(got.Err), test.fails) {
				t.Errorf("%s: the password went over %q, want %q; the error is %v, want %q", scheme, sent, test.sent, got.Err, test.fails)
			}
		}

		server := newLineServer(t, scheme, 1)
		server.locked(func() {
			server.fault = func(command string, conn net.Conn) bool {
				if strings.Contains(command, testPassword) {
					say(conn, map[string]string{"nntp": "481", "imap": strings.Fields(command)[0] + " NO"}[scheme]+" wrong: "+command+"\n")
				}
				return strings.Contains(command, testPassword)
			}
		})
		err := update(t, t.TempDir(), scheme+"://ada@"+server.address+"/dev", quick()).Err
		if mustFail(t, err, "refused the user ada"); strings.Contains(err.Error(), testPassword) {
			t.Errorf("the error holds the password: %v", err)
		}
	}
}
