package bytecode

// Op says what an instruction does.
//
// R[n] is a register and K[n] a constant. Bx is B and C as one 32-bit number,
// and "imm" is C as a signed 16-bit number. A jump adds the signed Bx to the
// address of the next instruction.
//
// An instruction reads its operands before it writes R[A], so A may name one of
// them, and it leaves R[A] alone when it raises. Only the instructions marked
// "window" disturb other registers: all of those from R[B] upwards.
type Op uint8

// The instructions. Those that the dispatch loop can finish by itself come first.
const (
	Move      Op = iota // R[A] = R[B]
	LoadK               // R[A] = K[Bx], an int64, float64, *big.Int, Symbol or frozen string
	LoadInt             // R[A] = signed Bx
	LoadNil             // R[A] … R[A+B-1] = nil
	LoadTrue            // R[A] = true
	LoadFalse           // R[A] = false
	GetOuter            // R[A] = local B of the function X levels out
	SetOuter            // local B of the function X levels out = R[A]
	GetIvar             // R[A] = the instance variable Ivars[B]
	SetIvar             // the instance variable Ivars[B] = R[A]
	GetConst            // R[A] = the constant Consts[B], looked up lexically
	GetScoped           // R[A] = R[C]::Consts[B]

	Jump        // jump forwards
	Loop        // jump backwards, charging a step
	JumpIf      // jump forwards if R[A] is truthy
	JumpIfNot   // jump forwards if R[A] is falsy
	JumpIfNil   // jump forwards if R[A] is nil
	JumpIfGiven // jump forwards unless R[A] is missing; if it is, R[A] = nil

	// An operator falls back to calling the public method of its name, so one
	// whose receiver is written self is compiled as a Send.

	Add      // R[A] = R[B] + R[C]
	Sub      // R[A] = R[B] - R[C]
	Mul      // R[A] = R[B] * R[C]
	Div      // R[A] = R[B] / R[C]
	Mod      // R[A] = R[B] % R[C]
	And      // R[A] = R[B] & R[C]
	Or       // R[A] = R[B] | R[C]
	Xor      // R[A] = R[B] ^ R[C]
	Shl      // R[A] = R[B] << R[C]
	Shr      // R[A] = R[B] >> R[C]
	AddI     // R[A] = R[B] + imm, where imm >= 0
	SubI     // R[A] = R[B] - imm, where imm >= 0
	MulI     // R[A] = R[B] * imm
	DivI     // R[A] = R[B] / imm, where imm > 0
	ModI     // R[A] = R[B] % imm, where imm > 0
	AndI     // R[A] = R[B] & imm
	Neg      // R[A] = -R[B]
	GetIndex // R[A] = R[B][R[C]]
	SetIndex // R[B][R[C]] = R[A]
	Size     // R[A] = R[B].size, or R[B].length when X is 1

	// A test may be fused with the JumpIf or JumpIfNot on R[A] that follows it,
	// by setting X to FusedIf or FusedIfNot. R[A] is then scratch.

	Lt     // R[A] = R[B] < R[C]
	Le     // R[A] = R[B] <= R[C]
	Gt     // R[A] = R[B] > R[C]
	Ge     // R[A] = R[B] >= R[C]
	Eq     // R[A] = R[B] == R[C]
	Ne     // R[A] = R[B] != R[C]
	LtI    // R[A] = R[B] < imm
	LeI    // R[A] = R[B] <= imm
	GtI    // R[A] = R[B] > imm
	GeI    // R[A] = R[B] >= imm
	EqI    // R[A] = R[B] == imm
	NeI    // R[A] = R[B] != imm
	CaseEq // R[A] = R[B] === R[C]
	Not    // R[A] = !R[B]
	IsNil  // R[A] = R[B].nil?

	// A call's arguments are in R[B+1] onwards, as Sites[C] describes them.
	// R[B] is for the VM to put the receiver in.

	Send       // window: R[A] = a call on R[X] with at most positional arguments and named keywords
	SendBlock  // window: the same, with a literal block
	SendFull   // window: any other call
	Super      // window: R[A] = super
	Yield      // window: R[A] = yield
	BlockGiven // R[A] = block_given?
	Leave      // end this function with R[A], outside any handler's range

	LeaveThrough // Leave from inside the range of an Ensure or Restore handler
	JumpThrough  // jump either way, running the handlers whose range it leaves
	Return       // in a block: return R[A] from the enclosing method or lambda
	Break        // in a block: end the call it was given to with R[A]

	NewString   // R[A] = a fresh copy of the string K[Bx]
	Literal     // R[A] = the object for K[Bx], a Regexp, *big.Rat, Imaginary or Range
	ToS         // R[A] = R[B] converted for interpolation, now rather than in Concat
	Concat      // R[A] = R[B] … R[B+C-1], converted and joined into a fresh string
	ToSymbol    // R[A] = the symbol for the string R[B]
	NewRegexp   // R[A] = a regexp with the source R[B] and the flag letters Names[C]
	NewArray    // R[A] = [R[B] … R[B+C-1]]; X may be PairMax or PairMin
	AppendArray // append R[B] … R[B+C-1] to the fresh array R[A]
	SplatArray  // append *R[B] to the fresh array R[A]
	NewHash     // R[A] = a hash of the C pairs that start at R[B]
	AppendHash  // add the C pairs that start at R[B] to the fresh hash R[A]
	SplatHash   // add **R[B] to the fresh hash R[A]
	NewRange    // R[A] = R[B]..R[C], or R[B]...R[C] when X is 1
	NewLambda   // R[A] = a lambda of Children[B]
	GetBlock    // R[A] = the method's block as a Proc, or nil
	Destructure // R[A] … R[A+C-1] = R[B]; when X > 0, R[A+X-1] takes the splat

	GetGlobal   // R[A] = the global Names[B]
	SetGlobal   // the global Names[B] = R[A]
	GetClassVar // R[A] = the class variable Names[B]
	SetClassVar // the class variable Names[B] = R[A]
	SetConst    // the constant Names[B] of the lexical class = R[A]
	SetScoped   // R[C]::Names[B] = R[A]
	LoadObject  // R[A] = Object, the scope of ::Name
	BackRef     // R[A] = a part of the match R[B], or nil: X is a Ref, C the group
	Defined     // R[A] = whether Names[B] is defined: X is a Definition, R[C] its receiver or scope

	Def            // define Children[B] as a method; R[A] = its name
	DefSingleton   // the same, on the object R[C]
	Class          // R[A] = run Children[C] as a class body; X holds ClassFlags
	Module         // R[A] = run Children[C] as a module body; X holds ClassFlags
	SingletonClass // R[A] = run Children[C] in the singleton class of R[B]
	Alias          // alias the method named R[A] to the one named R[B]
	AliasGlobal    // alias the global Names[B] to Names[C]
	Undef          // undefine the method named R[A]

	CaseEqAny    // R[A] = whether any element of the array R[B] === R[C]
	RescueMatch  // R[A] = whether the class R[B] rescues R[C]; when X is 1, R[B] is an array of classes
	Reraise      // raise the exception R[A] again, unchanged
	RestoreError // $! = R[A]
	EnterEnsure  // R[A] = nil and R[A+1] = $!, on the normal way into an ensure clause
	Resume       // carry on with what an Ensure handler put in R[A], if anything

	Deconstruct     // R[A] = R[B].deconstruct, or nil when it has no such method
	DeconstructKeys // R[A] = R[B].deconstruct_keys(the symbols Keys[C], or nil when X is 1), or nil likewise
	PatternLength   // R[A] = whether the array R[B] has C elements, or at least C when X is 1
	PatternAt       // R[A] = element imm of the array R[B]; a negative one counts from the end
	PatternSlice    // R[A] = the array R[B] less its first C and last X elements
	PatternKey      // R[A] = what the hash R[B] holds under the symbol K[C], or missing: JumpIfGiven follows
	PatternRest     // R[A] = the hash R[B] less the symbols Keys[C]
	NoPattern       // raise for the subject R[A]; X is a Mismatch

	opCount
)

// How a test is fused with the jump after it.
const (
	Unfused = iota
	FusedIf
	FusedIfNot
)

// LiteralKey is the X of a GetIndex, SetIndex, Add or Shl whose R[C] is a string
// literal that was loaded frozen. Whatever could keep it is given a fresh copy.
const LiteralKey = 1

// The X of a NewArray of two elements that exists only for the Send of max or min
// that follows it. The VM may answer that call without making the array.
const (
	PairMax = 1 + iota
	PairMin
)

// The parts of a match that BackRef reads.
const (
	RefGroup     = iota // $& and $1 onwards
	RefBefore           // $`
	RefAfter            // $'
	RefLastGroup        // $+
)

// What Defined asks about.
const (
	DefinedIvar = iota
	DefinedGlobal
	DefinedClassVar
	DefinedConst      // looked up lexically
	DefinedScoped     // in the scope R[C]
	DefinedMethod     // callable on the explicit receiver R[C]
	DefinedSelfMethod // callable on self
	DefinedSuper
)

// The flags of Class and Module, whose name is that of Children[C].
const (
	ClassHasScope = 1 << iota // R[B] is the scope
	ClassHasSuper             // R[B+1] is the superclass
)

// How much NoPattern knows about a mismatch.
const (
	MismatchPlain  = iota
	MismatchReason // R[B] is a string that says why
	MismatchKey    // the hash R[B] lacks the key R[C]
)

// Instr is one instruction, eight bytes long.
type Instr struct {
	Op      Op
	X       uint8
	A, B, C uint16
}

// Bx is B and C as one signed number.
func (i *Instr) Bx() int32 { return int32(uint32(i.B) | uint32(i.C)<<16) }

// Imm is C as a signed number.
func (i *Instr) Imm() int64 { return int64(int16(i.C)) }
