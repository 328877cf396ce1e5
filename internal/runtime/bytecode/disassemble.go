package bytecode

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Disassemble lists a verified function and those within it, for people to read.
func Disassemble(fn *Func) string {
	var b strings.Builder
	disassemble(&b, fn, "0")
	return b.String()
}

func disassemble(b *strings.Builder, fn *Func, path string) {
	kind := [...]string{Top: "top", Method: "method", Block: "block", ClassBody: "class"}[fn.Kind]
	fmt.Fprintf(b, "== %s %s", path, kind)
	if fn.Name != "" {
		b.WriteString(" " + plain(fn.Name))
	}
	fmt.Fprintf(b, " (line %d, %d registers)", fn.Pos.Line, fn.Registers)
	for i, local := range fn.Locals {
		fmt.Fprintf(b, " r%d=%s", i+1, plain(local))
	}
	b.WriteByte('\n')
	for pc := range fn.Code {
		fmt.Fprintf(b, "%4d %5s  %-15s %s\n", pc, fmt.Sprintf("[%d]", fn.Positions[pc].Line), fn.Code[pc].Op, operands(fn, pc, path))
	}
	for _, h := range fn.Handlers {
		fmt.Fprintf(b, "     %s %d...%d r%d", [...]string{Rescue: "rescue", Ensure: "ensure", Restore: "restore"}[h.Kind], h.Start, h.End, h.Register)
		if h.Kind != Restore {
			fmt.Fprintf(b, " -> %d", h.Target)
		}
		b.WriteByte('\n')
	}
	for i, inner := range fn.Children {
		b.WriteByte('\n')
		disassemble(b, inner, childPath(path, i))
	}
}

func childPath(path string, index int) string { return path + "." + strconv.Itoa(index) }

func operands(fn *Func, pc int, path string) string {
	in := &fn.Code[pc]
	f := &formats[in.Op]
	var words []string
	fields := [...]uint16{in.A, in.B, in.C}
	for i, kind := range [...]operand{f.a, f.b, f.c} {
		if kind != unused {
			words = append(words, describe(fn, pc, kind, int(fields[i]), path))
		}
	}
	switch {
	case in.X == 0 || f.b == outer || f.c == site:
	case in.Op.IsTest():
		words = append(words, "fused")
	default:
		words = append(words, "x="+strconv.Itoa(int(in.X)))
	}
	return strings.Join(words, " ")
}

func describe(fn *Func, pc int, kind operand, n int, path string) string {
	in := &fn.Code[pc]
	switch kind {
	case register:
		return "r" + strconv.Itoa(n)
	case immediate:
		return strconv.FormatInt(in.Imm(), 10)
	case outer:
		return strings.Repeat("^", int(in.X)) + "r" + strconv.Itoa(n)
	case ivar:
		return plain(fn.Ivars[n])
	case constName:
		return plain(fn.Consts[n])
	case name:
		return plain(fn.Names[n])
	case keys:
		if in.Op == DeconstructKeys && in.X == 1 {
			return "nil"
		}
		return fmt.Sprintf("%q", fn.Keys[n])
	case site:
		return describeSite(&fn.Sites[n], path)
	case child:
		return "#" + childPath(path, n)
	case symbol:
		return describeConstant(fn.Constants[n])
	case wideConstant:
		return describeConstant(fn.Constants[in.Bx()])
	case wideNumber:
		return strconv.Itoa(int(in.Bx()))
	case jump:
		return "-> " + strconv.Itoa(pc+1+int(in.Bx()))
	}
	return strconv.Itoa(n)
}

func describeSite(s *Site, path string) string {
	args := []string{strconv.Itoa(s.Positional)}
	if s.Splat {
		args[0] = "*"
	}
	for _, keyword := range s.Keywords {
		args = append(args, plain(keyword)+":")
	}
	if s.KeywordHash {
		args = append(args, "**")
	}
	if s.BlockPass {
		args = append(args, "&")
	}
	if s.OwnBlock {
		args = append(args, "own block")
	}
	if s.Block >= 0 {
		args = append(args, "#"+childPath(path, s.Block))
	}
	return fmt.Sprintf("r%d.%s(%s)", s.Receiver, plain(s.Name), strings.Join(args, ", "))
}

func describeConstant(constant any) string {
	switch k := constant.(type) {
	case string:
		return strconv.Quote(k)
	case Bytes:
		return "bytes " + strconv.Quote(k.Text)
	case Symbol:
		return ":" + plain(string(k))
	case Regexp:
		return "regexp " + strconv.Quote(k.Source) + plainFlags(k.Flags)
	case Range:
		return fmt.Sprint(k.Begin, map[bool]string{false: "..", true: "..."}[k.Exclusive], k.End)
	case Imaginary:
		return fmt.Sprint(k.Value, "i")
	}
	return fmt.Sprint(constant)
}

func plainFlags(flags string) string {
	if flags == "" {
		return ""
	}
	return " " + plain(flags)
}

// plain escapes a name from the script, which may be bound for a terminal.
func plain(name string) string {
	quoted := strconv.Quote(name)
	return cmp.Or(quoted[1:len(quoted)-1], quoted)
}
