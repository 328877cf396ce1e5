package timefmt

import (
	"strconv"
	"strings"
)

// ZoneOffset returns the seconds east of UTC that a zone stands for: a name such
// as "EST" or "Pacific Daylight Time", or a number such as "+0530" or "GMT-3".
func ZoneOffset(zone string) (seconds int, ok bool) {
	zone = strings.ToLower(zone)
	if strings.ContainsAny(zone, spaces) {
		zone = strings.Join(strings.Fields(zone), " ")
	}
	for _, prefix := range [...]string{"", "gmt", "utc"} {
		if rest, ok := strings.CutPrefix(zone, prefix); ok && rest != "" && (rest[0] == '+' || rest[0] == '-') {
			seconds, ok = numericOffset(rest[1:])
			if rest[0] == '-' {
				seconds = -seconds
			}
			return seconds, ok
		}
	}
	name := strings.TrimSuffix(zone, " standard time")
	for _, suffix := range [...]string{" daylight time", " dst"} {
		if standard, ok := strings.CutSuffix(zone, suffix); ok {
			name, seconds = standard, 3600
		}
	}
	if name == "" || strings.Contains(name, "|") {
		return 0, false
	}
	name = "|" + name + "|"
	for _, z := range zoneNames {
		if strings.Contains(z.names, name) {
			return seconds + 60*z.minutes, true
		}
	}
	return 0, false
}

// numericOffset reads "5", "0530", "05:30:15" or "5.5".
func numericOffset(s string) (seconds int, ok bool) {
	if strings.ContainsAny(s, ".,") {
		hours, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
		return int(hours*3600 + 0.5), err == nil && hours >= 0 && hours < 24
	}
	separated := strings.Contains(s, ":")
	for i, unit := range [...]int{3600, 60, 1} {
		var part string
		if separated {
			part, s, _ = strings.Cut(s, ":")
		} else {
			n := min(2-len(s)%2, len(s))
			part, s = s[:n], s[n:]
		}
		if part == "" && i > 0 {
			break
		}
		n, err := strconv.ParseUint(part, 10, 16)
		if err != nil || separated && (n > 59 || i == 0 && n > 23) {
			return 0, false
		}
		seconds += int(n) * unit
	}
	return seconds, true
}
