//go:build !race

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A tab is a person at Chromium, who has a mouse and a keyboard and reads the screen.
type tab struct {
	t   *testing.T
	ctx context.Context
	// expected matches the failed requests that the test has brought about.
	expected []*regexp.Regexp
}

// openTab starts Chromium with no cookies. The test fails if the page throws, logs
// anything or violates its content policy.
func openTab(t *testing.T, url string) *tab {
	path := program(t, "chromium")
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.WindowSize(1360, 900), chromedp.StartTimeout(patience),
		chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true),
	)...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	require.NoError(t, chromedp.Do(ctx))

	b := &tab{t: t, ctx: ctx}
	b.expectFailure(401, "/v1/session") // it is how the page learns that nobody is signed in
	messages := chromedp.Console(ctx)
	t.Cleanup(func() {
		const last = "the test is over"
		evaluate[any](b, `console.log(%s)`, last)
		for m, err := range messages {
			if !assert.NoError(t, err) || m.Text == last {
				return
			}
			line := m.Text + " " + m.URL
			if !slices.ContainsFunc(b.expected, func(e *regexp.Regexp) bool { return e.MatchString(line) }) {
				t.Errorf("the browser logged: %s", line)
			}
		}
	})
	b.do(chromedp.Navigate(url))
	return b
}

func (b *tab) expectFailure(status int, path string) {
	b.expected = append(b.expected, regexp.MustCompile(fmt.Sprintf(`^Failed to load resource: .* %d .*%s`, status, regexp.QuoteMeta(path))))
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	require.NoError(b.t, chromedp.Do(ctx, steps...))
}

// evaluate runs JavaScript in the page, with each %s replaced by an argument as JSON.
func evaluate[T any](b *tab, script string, args ...any) T {
	b.t.Helper()
	literals := make([]any, len(args))
	for i, arg := range args {
		text, err := json.Marshal(arg)
		require.NoError(b.t, err)
		literals[i] = text
	}
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](fmt.Sprintf(script, literals...), chromedp.EvalAwaitPromise))
	require.NoError(b.t, err)
	return value
}

func (b *tab) until(what string, done func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("waited in vain for %s. The page says:\n%s", what, b.text("body"))
		}
	}
}

// text is what a person sees in the elements that match, with each run of space made one.
func (b *tab) text(selector string) string {
	b.t.Helper()
	text := evaluate[string](b, `[...document.querySelectorAll(%s)].filter((e) => e.checkVisibility()).map((e) => e.innerText ?? e.textContent).join(" ")`, selector)
	return strings.Join(strings.Fields(text), " ")
}

// sees waits until the elements that match show all the texts.
func (b *tab) sees(selector string, texts ...string) {
	b.t.Helper()
	b.until(fmt.Sprintf("%q in %s", texts, selector), func() bool {
		shown := b.text(selector)
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(shown, text) })
	})
}

func (b *tab) count(selector string) int {
	b.t.Helper()
	return evaluate[int](b, `document.querySelectorAll(%s).length`, selector)
}

// click clicks once, with the mouse, on the first control whose words start with name.
// If the page moves before the mouse arrives, the stray click does nothing and is made again.
func (b *tab) click(name string) {
	b.t.Helper()
	b.until("a control named "+name, func() bool {
		at := evaluate[[]float64](b, `{
			const fits = (e) => e.matches?.("a, button, label, summary") && e.checkVisibility() && !e.ariaDisabled && e.innerText.startsWith(%s);
			const control = [...document.body.querySelectorAll("*")].find(fits);
			control?.scrollIntoView({block: "center"});
			window.aiming?.abort();
			window.aiming = new AbortController();
			addEventListener("click", (event) => {
				if (event.composedPath().some(fits)) return aiming.abort();
				event.preventDefault();
				event.stopPropagation();
			}, {capture: true, signal: aiming.signal});
			const box = control?.getClientRects()[0];
			box ? [box.x + box.width / 2, box.y + box.height / 2] : [];
		}`, name)
		if len(at) == 0 {
			return false
		}
		b.do(chromedp.MouseClickXY(at[0], at[1]))
		return evaluate[bool](b, `window.aiming?.signal.aborted ?? true`)
	})
}

// fill replaces the text of a form's field.
func (b *tab) fill(name, text string) {
	b.t.Helper()
	b.until("the field "+name, func() bool {
		return evaluate[bool](b, `{ const field = document.getElementById(%s); field?.focus(); field?.select(); !!field }`, "field-"+name)
	})
	require.True(b.t, evaluate[bool](b, `document.execCommand("insertText", false, %s)`, text))
}

// value is what a form's field holds.
func (b *tab) value(name string) string {
	b.t.Helper()
	return evaluate[string](b, `document.getElementById(%s)?.value ?? ""`, "field-"+name)
}

func (b *tab) holds(name, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("%q in the field %s", text, name), func() bool { return strings.Contains(b.value(name), text) })
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// focused returns the name of what has the keyboard's focus.
func (b *tab) focused() string {
	b.t.Helper()
	return evaluate[string](b, `{ const e = document.activeElement; e === document.body ? "" : e.ariaLabel ?? e.labels?.[0]?.innerText ?? e.innerText }`)
}

// tabTo presses Tab until it reaches a control, which must then show that it has focus.
func (b *tab) tabTo(name string) {
	b.t.Helper()
	var passed []string
	for b.press(kb.Tab); !strings.HasPrefix(b.focused(), name); b.press(kb.Tab) {
		passed = append(passed, b.focused())
		require.Less(b.t, len(passed), 50, "Tab does not reach %s, only %q", name, passed)
	}
	assert.Equal(b.t, "solid", evaluate[string](b, `getComputedStyle(document.activeElement).outlineStyle`), name)
}
