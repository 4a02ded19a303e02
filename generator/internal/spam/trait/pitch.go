package trait

import (
	"regexp"
	"strings"
	"unicode"
)

// pitchWords are words and pairs of words from the usual kinds of spam. They are
// written from general knowledge, carry no weights, and only give the judge its
// first examples. It ignores those that a list's own threads use.
const pitchWords = `
viagra cialis levitra xanax valium pharmacy pills prescription herbal penis enlargement erection weight_loss lose_weight diet
porn sex sexy xxx nude naked horny sluts girls singles dating webcam
casino poker jackpot lottery lotto winner winnings prize congratulations sweepstakes
mortgage refinance loan loans lender lenders debt creditors credit_card insurance investment investors forex bitcoin
cash dollars profit profits income earn wealth millionaire make_money extra_money money_back from_home financial_freedom
beneficiary inheritance barrister kin widow late_husband million_dollars million_united bank_account funds consignment
business_proposal dear_friend dear_customer dear_beloved strictly_confidential donation compensation
your_account your_mailbox your_password verify_your suspended invoice payment
replica rolex watches luxury wholesale cheap cheapest discount discounts bargain savings lowest best_price coupon bonus
guarantee guaranteed risk_free absolutely_free free_gift free_quote free_shipping no_obligation no_cost toll_free
click_here click_below order_now order_today buy_now act_now call_now apply_now limited_time special_offer offers
marketing advertising advertisement promotion promotional seo leads mlm bulk_email opt_in opt_out
unsolicited mailings future_mailings be_removed
oferta ofertas descuento descuentos préstamo préstamos dinero premio lotería herencia haga_clic clic_aquí promoción
gewinn kredit darlehen spende rabatt angebot prêt loterie cliquez_ici desconto empréstimo clique_aqui
скидки скидка кредит заработок рассылки казино 发票 优惠 代开 促销 赚钱 广告 無料 出会 광고
`

// pitches has the entries of pitchWords. Under a pair's second word are its first words.
var pitches = func() map[string][]string {
	all := map[string][]string{}
	for entry := range strings.FieldsSeq(pitchWords) {
		first, last, isPair := strings.Cut(entry, "_")
		if !isPair {
			first, last = "", first
		}
		all[last] = append(all[last], first)
	}
	return all
}()

// pitchEndingIn returns the entry of pitchWords that is word, or previous and word, or "".
func pitchEndingIn(previous, word string) string {
	for _, first := range pitches[word] {
		if first == "" || first == previous {
			return first + word
		}
	}
	return ""
}

var announcement = regexp.MustCompile(`(?i)\[ann\]|\b(announc|anuncio|cfp\b|call for |released?\b.*\d\.\d|\d\.\d.*\breleased?\b)`)

// mannerCounts measure how a text is written, in any language.
type mannerCounts struct{ words, capitals, cries, prices int }

var price = regexp.MustCompile(`[$€£¥] ?\d+[\d.,]\d|\d ?(€|% off)`)

func (c *mannerCounts) addLine(line string) {
	for _, cry := range []string{"! ", "!\n", "!!"} {
		c.cries += strings.Count(line, cry)
	}
	if strings.ContainsAny(line, "$€£¥%") && price.MatchString(line) {
		c.prices++
	}
}

func (c *mannerCounts) addWord(word string) {
	const shortest = 4
	if len(word) < shortest {
		return
	}
	if c.words++; !strings.ContainsFunc(word, func(c rune) bool { return !unicode.IsUpper(c) }) {
		c.capitals++
	}
}

var madeUpSender = regexp.MustCompile(`\d[a-z]+\d[^@]*@|\d{4}[a-z]*@`)

// manners returns the ways in which a mail is written like a sales pitch.
func manners(sender, subject string, text mannerCounts, onlyHTML bool) (found []Word) {
	var heading mannerCounts
	heading.addLine(subject + "\n")
	for word := range strings.FieldsFuncSeq(subject, func(c rune) bool { return !unicode.IsLetter(c) }) {
		heading.addWord(word)
	}
	for _, manner := range []struct {
		name  string
		shows bool
	}{
		{"subject in capitals", heading.capitals >= 2 && heading.capitals*2 > heading.words},
		{"subject cries out", heading.cries > 0},
		{"subject has a price", heading.prices > 0 || strings.Contains(subject, "$$")},
		{"text in capitals", text.capitals >= 8 && text.capitals*7 > text.words},
		{"text cries out", text.cries >= 5},
		{"text has prices", text.prices > heading.prices},
		{"text is only HTML", onlyHTML},
		{"sender is made up", madeUpSender.MatchString(sender)},
	} {
		if manner.shows {
			found = append(found, wordOf(manner.name))
		}
	}
	return found
}
