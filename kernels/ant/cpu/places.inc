// Where one vector of ants stands. Read once for each SIMD target, inside its namespace.

constexpr hn::RebindToUnsigned<decltype(kAnts)> kUnsignedAnts;

// A heading is the pair of byte indices that picks its 16-bit entry from a table of four.
constexpr std::int16_t kEast = 0x0100;
constexpr std::int16_t kHeadingBits = 0x0706;

// One coordinate of a grid that wraps.
struct Axis {
  Vector size;
  Vector moves;  // by heading; a move back is a move of size - 1

  Axis(int length, int forward_heading) : size(splat(length)) {
    HWY_ALIGN std::int16_t by_heading[8] = {};
    by_heading[forward_heading] = 1;
    by_heading[forward_heading + 2] = length - 1;
    moves = hn::LoadDup128(kAnts, by_heading);
  }

  HWY_INLINE Vector ahead(Vector place, Vector heading) const {
    const Vector moved = hn::Add(place, hn::TableLookupBytes(moves, heading));
    const auto wrapped = hn::BitCast(kUnsignedAnts, hn::Sub(moved, size));
    return hn::BitCast(kAnts, hn::Min(hn::BitCast(kUnsignedAnts, moved), wrapped));
  }
};

struct Places {
  Vector x, y, heading, ahead_x, ahead_y;

  HWY_INLINE void move(const Nerves& nerves, const Axis& across, const Axis& down) {
    const Mask forward = hn::MaskFromVec(nerves.forward);
    x = hn::IfThenElse(forward, ahead_x, x);
    y = hn::IfThenElse(forward, ahead_y, y);
    heading = hn::And(hn::Add(heading, nerves.turn), splat(kHeadingBits));
    ahead_x = across.ahead(x, heading);
    ahead_y = down.ahead(y, heading);
  }
};
