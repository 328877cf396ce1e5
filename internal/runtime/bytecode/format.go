package bytecode

import "strconv"

// operand says what one of an instruction's fields refers to.
type operand uint8

const (
	unused operand = iota
	register
	number
	immediate
	outer // a local of the function X levels out
	ivar
	constName
	name
	keys
	site
	child
	symbol // a Symbol in Constants

	// These take up both B and C.
	wideConstant
	wideNumber
	jump
)

// format is the one description of an instruction that the verifier and the
// disassembler share.
type format struct {
	name    string
	a, b, c operand
}

var formats = [opCount]format{
	Move:            {"Move", register, register, unused},
	LoadK:           {"LoadK", register, wideConstant, unused},
	LoadInt:         {"LoadInt", register, wideNumber, unused},
	LoadNil:         {"LoadNil", register, number, unused},
	LoadTrue:        {"LoadTrue", register, unused, unused},
	LoadFalse:       {"LoadFalse", register, unused, unused},
	GetOuter:        {"GetOuter", register, outer, unused},
	SetOuter:        {"SetOuter", register, outer, unused},
	GetIvar:         {"GetIvar", register, ivar, unused},
	SetIvar:         {"SetIvar", register, ivar, unused},
	GetConst:        {"GetConst", register, constName, unused},
	GetScoped:       {"GetScoped", register, constName, register},
	Jump:            {"Jump", unused, jump, unused},
	Loop:            {"Loop", unused, jump, unused},
	JumpIf:          {"JumpIf", register, jump, unused},
	JumpIfNot:       {"JumpIfNot", register, jump, unused},
	JumpIfNil:       {"JumpIfNil", register, jump, unused},
	JumpIfGiven:     {"JumpIfGiven", register, jump, unused},
	Add:             {"Add", register, register, register},
	Sub:             {"Sub", register, register, register},
	Mul:             {"Mul", register, register, register},
	Div:             {"Div", register, register, register},
	Mod:             {"Mod", register, register, register},
	And:             {"And", register, register, register},
	Or:              {"Or", register, register, register},
	Xor:             {"Xor", register, register, register},
	Shl:             {"Shl", register, register, register},
	Shr:             {"Shr", register, register, register},
	AddI:            {"AddI", register, register, immediate},
	SubI:            {"SubI", register, register, immediate},
	MulI:            {"MulI", register, register, immediate},
	DivI:            {"DivI", register, register, immediate},
	ModI:            {"ModI", register, register, immediate},
	AndI:            {"AndI", register, register, immediate},
	Neg:             {"Neg", register, register, unused},
	GetIndex:        {"GetIndex", register, register, register},
	SetIndex:        {"SetIndex", register, register, register},
	Size:            {"Size", register, register, unused},
	Lt:              {"Lt", register, register, register},
	Le:              {"Le", register, register, register},
	Gt:              {"Gt", register, register, register},
	Ge:              {"Ge", register, register, register},
	Eq:              {"Eq", register, register, register},
	Ne:              {"Ne", register, register, register},
	LtI:             {"LtI", register, register, immediate},
	LeI:             {"LeI", register, register, immediate},
	GtI:             {"GtI", register, register, immediate},
	GeI:             {"GeI", register, register, immediate},
	EqI:             {"EqI", register, register, immediate},
	NeI:             {"NeI", register, register, immediate},
	CaseEq:          {"CaseEq", register, register, register},
	Not:             {"Not", register, register, unused},
	IsNil:           {"IsNil", register, register, unused},
	Send:            {"Send", register, register, site},
	SendBlock:       {"SendBlock", register, register, site},
	SendFull:        {"SendFull", register, register, site},
	Super:           {"Super", register, register, site},
	Yield:           {"Yield", register, register, site},
	BlockGiven:      {"BlockGiven", register, unused, unused},
	Leave:           {"Leave", register, unused, unused},
	LeaveThrough:    {"LeaveThrough", register, unused, unused},
	JumpThrough:     {"JumpThrough", unused, jump, unused},
	Return:          {"Return", register, unused, unused},
	Break:           {"Break", register, unused, unused},
	NewString:       {"NewString", register, wideConstant, unused},
	Literal:         {"Literal", register, wideConstant, unused},
	ToS:             {"ToS", register, register, unused},
	Concat:          {"Concat", register, register, number},
	ToSymbol:        {"ToSymbol", register, register, unused},
	NewRegexp:       {"NewRegexp", register, register, name},
	NewArray:        {"NewArray", register, register, number},
	AppendArray:     {"AppendArray", register, register, number},
	SplatArray:      {"SplatArray", register, register, unused},
	NewHash:         {"NewHash", register, register, number},
	AppendHash:      {"AppendHash", register, register, number},
	SplatHash:       {"SplatHash", register, register, unused},
	NewRange:        {"NewRange", register, register, register},
	NewLambda:       {"NewLambda", register, child, unused},
	GetBlock:        {"GetBlock", register, unused, unused},
	Destructure:     {"Destructure", register, register, number},
	GetGlobal:       {"GetGlobal", register, name, unused},
	SetGlobal:       {"SetGlobal", register, name, unused},
	GetClassVar:     {"GetClassVar", register, name, unused},
	SetClassVar:     {"SetClassVar", register, name, unused},
	SetConst:        {"SetConst", register, name, unused},
	SetScoped:       {"SetScoped", register, name, register},
	LoadObject:      {"LoadObject", register, unused, unused},
	BackRef:         {"BackRef", register, register, number},
	Defined:         {"Defined", register, name, register},
	Def:             {"Def", register, child, unused},
	DefSingleton:    {"DefSingleton", register, child, register},
	Class:           {"Class", register, register, child},
	Module:          {"Module", register, register, child},
	SingletonClass:  {"SingletonClass", register, register, child},
	Alias:           {"Alias", register, register, unused},
	AliasGlobal:     {"AliasGlobal", unused, name, name},
	Undef:           {"Undef", register, unused, unused},
	CaseEqAny:       {"CaseEqAny", register, register, register},
	RescueMatch:     {"RescueMatch", register, register, register},
	Reraise:         {"Reraise", register, unused, unused},
	RestoreError:    {"RestoreError", register, unused, unused},
	EnterEnsure:     {"EnterEnsure", register, unused, unused},
	Resume:          {"Resume", register, unused, unused},
	Deconstruct:     {"Deconstruct", register, register, unused},
	DeconstructKeys: {"DeconstructKeys", register, register, keys},
	PatternLength:   {"PatternLength", register, register, number},
	PatternAt:       {"PatternAt", register, register, immediate},
	PatternSlice:    {"PatternSlice", register, register, number},
	PatternKey:      {"PatternKey", register, register, symbol},
	PatternRest:     {"PatternRest", register, register, keys},
	NoPattern:       {"NoPattern", register, register, register},
}

// String is the instruction's name.
func (op Op) String() string {
	if op >= opCount {
		return "Op(" + strconv.Itoa(int(op)) + ")"
	}
	return formats[op].name
}

// IsTest reports whether op may be fused with the jump after it.
func (op Op) IsTest() bool { return op >= Lt && op <= IsNil }

// Ends reports whether op never goes on to the next instruction.
func (op Op) Ends() bool {
	switch op {
	case Jump, Loop, Leave, LeaveThrough, JumpThrough, Return, Break, Reraise, NoPattern:
		return true
	}
	return false
}

// Count is the number of registers that the parameters take, after self.
func (p *Params) Count() int {
	return p.Required + p.Optional + count(p.Rest) + p.Post + len(p.Keywords) + count(p.KeywordRest) + count(p.Block)
}

// width is the number of registers that the arguments take, after R[B].
func (s *Site) width() int {
	return s.Positional + len(s.Keywords) + count(s.KeywordHash) + count(s.BlockPass)
}

func count(present bool) int {
	if present {
		return 1
	}
	return 0
}
