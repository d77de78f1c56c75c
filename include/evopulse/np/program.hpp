// Neural Programming graphs, and the table of functions that their nodes compute. See docs/programs.md.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace evopulse::np {

inline constexpr int kMaxNodes = 256;
inline constexpr int kMaxInputs = 4;
inline constexpr int kMaxPulses = 256;
inline constexpr int kMemoryCells = 8;
inline constexpr float kMaxValue = 256;
inline constexpr std::int16_t kNoInput = -1;

// An index into functions(). These are built in; users' own primitives follow them.
enum class Function : std::uint8_t {
  kConstant,
  kClock,
  kAdd,
  kSubtract,
  kMultiply,
  kRead,
  kWrite,
  kPoint,
  kAverage,
  kOutput,
  kIfThenElse,
  kNeuron,
  kVariance,
  kMin,
  kMax,
  kSlope,
  kArgmax,
  kShare,
  kCrossings,
  kRun,
  kCentroid,
};

// What a function's body asks for besides its operands a, b, c and d, so that a backend can fetch it in bulk.
namespace uses {
inline constexpr std::uint32_t kPulse = 1U << 0U;            // the number of the pulse
inline constexpr std::uint32_t kOutput = 1U << 1U;           // its value counts towards the response
inline constexpr std::uint32_t kRead = 1U << 2U;             // the memory cell that a names
inline constexpr std::uint32_t kWrite = 1U << 3U;            // its value is stored in the memory cell that b names
inline constexpr std::uint32_t kSignal = 1U << 4U;           // anything about the signal
inline constexpr std::uint32_t kPoint = kSignal | 1U << 5U;  // the sample that a names
inline constexpr std::uint32_t kRange = kSignal | 1U << 6U;  // the range from a to b; below, its statistics
inline constexpr std::uint32_t kSum = kRange | 1U << 7U;
inline constexpr std::uint32_t kSquares = kRange | 1U << 8U;
inline constexpr std::uint32_t kMoment = kRange | 1U << 9U;
inline constexpr std::uint32_t kLowest = kRange | 1U << 10U;
inline constexpr std::uint32_t kHighest = kRange | 1U << 11U;
inline constexpr std::uint32_t kPeak = kRange | 1U << 12U;
inline constexpr std::uint32_t kAbove = kRange | 1U << 13U;
inline constexpr std::uint32_t kCrossings = kRange | 1U << 14U;
inline constexpr std::uint32_t kRun = kRange | 1U << 15U;
inline constexpr std::uint32_t kPlaces = kRange | 1U << 16U;
}  // namespace uses

struct FunctionInfo {
  std::string_view name;    // as in files and pictures, such as "IF_THEN_ELSE"; also a C identifier
  int arity;                // how many input arcs it uses
  int operands;             // how many operands it uses; those past its arity are always stored numbers
  std::uint32_t uses;       // flags of np::uses
  std::string_view source;  // its body in C99, with the signature and helpers of c_rules()

  [[nodiscard]] constexpr bool has(std::uint32_t flags) const { return (uses & flags) == flags; }
  [[nodiscard]] constexpr bool reads_signal() const { return has(uses::kSignal); }
  [[nodiscard]] constexpr bool uses_memory() const { return has(uses::kRead) || has(uses::kWrite); }
};

// Every function of this build, indexed by Function.
std::span<const FunctionInfo> functions();
inline const FunctionInfo& info(Function function) { return functions()[static_cast<std::size_t>(function)]; }
// Ignores case, and takes '-' for '_'.
std::optional<Function> find_function(std::string_view name);
// The C99 declarations that the functions' bodies and the backends share, in order (kernels/np/rules.inc).
// The includer supplies <stdint.h>, a macro RULE such as `static inline`, and `float times(float, float)`.
std::span<const std::string_view> c_rules();

// Operand i is the value that node inputs[i] had after the pulse before, if i is below the function's arity and the
// arc exists; otherwise it is numbers[i]. So CONSTANT gives numbers[0], and SHARE's threshold is numbers[2].
struct Node {
  Function function = Function::kConstant;
  std::uint16_t channel = 0;  // which channel it reads, if its function reads the signal
  std::array<std::int16_t, kMaxInputs> inputs{kNoInput, kNoInput, kNoInput, kNoInput};
  std::array<float, kMaxInputs> numbers{};  // each in [0, 256]

  friend bool operator==(const Node&, const Node&) = default;
};

struct Program {
  std::vector<Node> nodes;

  friend bool operator==(const Program&, const Program&) = default;
};

// Throws InputError, naming the node and the cause, unless the program can run on signals with so many channels.
void validate(const Program& program, std::size_t channels);

using NodeSet = std::bitset<kMaxNodes>;

// The nodes that can affect the response: OUTPUT nodes, what feeds a live node by an arc that it uses, and every
// WRITE while any READ is live.
NodeSet live_nodes(const Program& program);
// The same for the values of `roots`, in place of the OUTPUT nodes.
NodeSet live_nodes(const Program& program, const NodeSet& roots);

// The same responses from the live nodes alone, in their order, with ignored arcs, numbers and channels cleared.
Program pruned(const Program& program);
// The same, keeping the nodes that live_nodes gave.
Program pruned(const Program& program, const NodeSet& live);

// What a PROGRAMS.json holds.
struct ProgramFile {
  std::vector<Program> programs;
  int pulses = 20;
};

std::string programs_to_text(const ProgramFile& file);
// Throws InputError, naming `source`.
ProgramFile programs_from_text(std::string_view text, std::string_view source);
ProgramFile load_programs(const std::filesystem::path& path);
void save_programs(const std::filesystem::path& path, const ProgramFile& file);

}  // namespace evopulse::np
