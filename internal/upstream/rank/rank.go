// Package rank finds the documents that best match a few words, in any writing system.
//
// The score is BM25 over weighted fields. A word also matches, for less, its synonyms
// and the words that contain it. Results are then picked one at a time, and each makes
// the words that it matched count for less, so that every part of a query is answered.
package rank

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	// saturation and lengthBias are BM25's k1 and b, at their usual values.
	saturation = 1.2
	lengthBias = 0.75
	// These are the shares of its score that a synonym, and a longer or shorter word, earn.
	synonymShare = 0.6
	partShare    = 0.45
	// shortestPart keeps "cat" from finding "location".
	shortestPart = 4
	// answered is what is left of a word's weight after each result that matches it.
	answered = 0.85
	// maxTerms bounds the work for one query.
	maxTerms = 32
)

// A Field is some of a document's text, and how much its words count.
type Field struct {
	Text   string
	Weight float64
}

// A Document is the terms of one thing that can be found. It is immutable.
type Document struct {
	// fields is how often each term occurs in each field.
	fields []counted
}

type counted struct {
	terms          map[string]int
	length, weight float64
}

// NewDocument analyses some fields. All documents that are ranked together give theirs in one order.
func NewDocument(fields ...Field) *Document {
	d := new(Document)
	for _, f := range fields {
		c := counted{terms: map[string]int{}, weight: f.Weight}
		for _, term := range terms(f.Text, true) {
			c.terms[term]++
			c.length++
		}
		d.fields = append(d.fields, c)
	}
	return d
}

// Best returns the indexes of at most n documents, best first, and how many match at all.
func Best(documents []*Document, query string, n int) (best []int, matching int) {
	wanted := slices.Compact(slices.Sorted(slices.Values(terms(query, false))))
	wanted = wanted[:min(len(wanted), maxTerms)]
	c := newCorpus(documents)
	scores := map[int][]float64{}
	for t, term := range wanted {
		for i, score := range c.scores(term) {
			if scores[i] == nil {
				scores[i] = make([]float64, len(wanted))
			}
			scores[i][t] = score
		}
	}
	weights := slices.Repeat([]float64{1}, len(wanted))
	total := func(i int) (sum float64) {
		for t, score := range scores[i] {
			sum += weights[t] * score
		}
		return sum
	}
	left := slices.Sorted(maps.Keys(scores))
	for len(best) < n && len(left) > 0 {
		next := slices.MaxFunc(left, func(a, b int) int { return cmp.Compare(total(a), total(b)) })
		best, left = append(best, next), slices.DeleteFunc(left, func(i int) bool { return i == next })
		for t, score := range scores[next] {
			if score > 0 {
				weights[t] *= answered
			}
		}
	}
	return best, len(scores)
}

// A corpus holds, for each term, its weighted frequency in each document that has it.
type corpus struct {
	size        int
	frequencies map[string]map[int]float64
}

func newCorpus(documents []*Document) corpus {
	c := corpus{len(documents), map[string]map[int]float64{}}
	mean := map[int]float64{}
	for _, d := range documents {
		for f, field := range d.fields {
			mean[f] += field.length / float64(len(documents))
		}
	}
	for i, d := range documents {
		for f, field := range d.fields {
			for term, count := range field.terms {
				if c.frequencies[term] == nil {
					c.frequencies[term] = map[int]float64{}
				}
				c.frequencies[term][i] += field.weight * float64(count) / (1 - lengthBias + lengthBias*field.length/max(mean[f], 1))
			}
		}
	}
	return c
}

// scores returns what one term of a query gives each document: the most that it, or
// any word that stands for it, earns there.
func (c corpus) scores(term string) map[int]float64 {
	shares := map[string]float64{}
	for other := range c.frequencies {
		if min(len(term), len(other)) >= shortestPart && (strings.Contains(other, term) || strings.HasPrefix(term, other)) {
			shares[other] = partShare
		}
	}
	for _, other := range synonyms()[term] {
		shares[other] = synonymShare
	}
	shares[term] = 1
	scores := map[int]float64{}
	for other, share := range shares {
		// A rare stand-in for a common word says no more than the word does.
		holders := float64(max(len(c.frequencies[other]), len(c.frequencies[term])))
		rarity := math.Log(1 + (float64(c.size)-holders+0.5)/(holders+0.5))
		for i, frequency := range c.frequencies[other] {
			scores[i] = max(scores[i], share*rarity*frequency/(saturation+frequency))
		}
	}
	return scores
}
