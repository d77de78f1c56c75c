// The cells that one vector of ants faces. Read once for each SIMD target, inside its namespace.
//
// Where an ant stands never matters. Each action shifts the cell ahead towards one of eight points of the compass: its
// heading plus a swing. A point is the pair of byte indices that picks its 16-bit entry from a table of eight.

constexpr int kEighthTurn = 0x0202;
constexpr int kEast = 0x0100;
constexpr int kPointBits = 0x0f0e;

// A move forward has a swing of 0.
constexpr int kSwingRight = 3 * kEighthTurn;
constexpr int kSwingLeft = 5 * kEighthTurn;
constexpr int kNoSwing = 0x8080;  // a shuffle picks 0 for a byte with its top bit set

// One coordinate of a grid that wraps, counted in units of `pitch`.
struct Axis {
  Vector size;
  Vector shifts;  // by point; a shift back is one nearly all the way round

  Axis(int length, int pitch, Heading forward) : size(splat(length * pitch)) {
    HWY_ALIGN std::int16_t by_point[8] = {};
    for (const int point : {7, 0, 1}) {
      by_point[(point + (2 * static_cast<int>(forward))) % 8] = pitch;
      by_point[(point + (2 * static_cast<int>(forward)) + 4) % 8] = (length - 1) * pitch;
    }
    shifts = hn::LoadDup128(kAnts, by_point);
  }

  HWY_INLINE Vector shifted(Vector place, Vector point) const {
    const Vector moved = hn::Add(place, hn::TableLookupBytesOr0(shifts, point));
    const auto wrapped = hn::BitCast(kUnsignedAnts, hn::Sub(moved, size));
    return hn::BitCast(kAnts, hn::Min(hn::BitCast(kUnsignedAnts, moved), wrapped));
  }
};

struct Grid {
  Axis across, down;

  Grid(const Course& course, int row_pitch)
      : across(course.width, 1, Heading::east), down(course.height, row_pitch, Heading::south) {}
};

struct Places {
  Vector x, y, heading;

  static Places at_start(const Course& course, int row_pitch) {
    return {splat((course.start + 1) % course.width), splat(course.start / course.width * row_pitch), splat(kEast)};
  }

  HWY_INLINE void move(Vector swing, const Grid& grid) {
    const Vector point = hn::Add(heading, swing);
    x = grid.across.shifted(x, point);
    y = grid.down.shifted(y, point);
    // Two swings back are a quarter turn to their side, and in bytes two of kNoSwing are nothing.
    const auto bytes = hn::BitCast(kBytes, swing);
    const auto turned = hn::Sub(hn::BitCast(kBytes, heading), hn::Add(bytes, bytes));
    heading = hn::And(hn::BitCast(kAnts, turned), splat(kPointBits));
  }
};
