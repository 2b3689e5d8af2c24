// The counters or timers of one stage. `deliver` in mod.rs defines the _FE_ names.
uniform ivec4 _FE_SELECT;
#define _FE_IS_ON (_FE_SELECT.x == _FE_STAGE)
uint _fe_live = 1u;

#if _FE_TIMES
#define _FE_SLOT float
#else
#define _FE_SLOT uint
#endif
// Spare ones let any four be read at once.
_FE_SLOT _fe_slots[_FE_SLOTS + 3];
bool _fe_clear() {
    for (int at = 0; at < _FE_SLOTS + 3; at++) _fe_slots[at] = _FE_SLOT(0);
    return true;
}
// As an initialiser, since those of the user's globals may call functions.
bool _fe_is_cleared = _fe_clear();

// What this invocation has cost so far.
float _fe_spent = 0.0;

#if _FE_TIMES
// What an empty timer reads, and what one takes as seen from outside.
float _fe_empty = 0.0;
float _fe_overhead = 0.0;

// Invocations run in groups that share a clock, so each takes only its part of a time.
float _fe_part() {
#ifdef _FE_HAS_BALLOT
    ivec2 present = bitCount(unpackUint2x32(ballotARB(true)));
    return 1.0 / float(max(present.x + present.y, 1));
#else
    return 1.0;
#endif
}

// The branches also keep compilers from moving a statement's work across its clock reads.
uvec2 _fe_start() {
    uvec2 from = uvec2(0u, floatBitsToUint(_fe_spent));
    if (_FE_IS_ON) from.x = clock2x32ARB().x;
    return from;
}

void _fe_stop(inout float slot, uvec2 from) {
    if (_FE_IS_ON) {
        float took = float(clock2x32ARB().x - from.x) - _fe_empty;
        float part = _fe_part(), before = uintBitsToFloat(from.y);
        slot += took * part - (_fe_spent - before);
        _fe_spent = before + (took + _fe_overhead) * part;
    }
}

// The least of a few tries, since the system may interrupt any one.
uvec2 _fe_calibrate() {
    uvec3 least = uvec3(0xffffffffu);
    for (int tried = 0; tried < 3; tried++) {
        uint first = clock2x32ARB().x;
        uint second = clock2x32ARB().x;
        _fe_stop(_fe_slots[_FE_SLOTS], _fe_start());
        uint timed = clock2x32ARB().x;
        if (_FE_SELECT.x < 0) {
            _fe_slots[_FE_SLOTS] += float(clock2x32ARB().x ^ clock2x32ARB().y ^ clock2x32ARB().x ^ clock2x32ARB().y);
        }
        least = min(least, uvec3(second - first, timed - second, clock2x32ARB().x - timed));
    }
    _fe_empty = float(least.x);
    _fe_overhead = float(least.y) - _fe_empty;
    _fe_slots[_FE_SLOTS - 2] = _fe_overhead * _fe_part();
    _fe_slots[_FE_SLOTS - 1] = least.z > 3u * least.x ? 0.0625 : -0.0625;
    _fe_spent = 0.0;
    return _fe_start();
}
uvec2 _fe_root = _fe_calibrate();
#else
void _fe_count(inout uint slot, float work) {
    slot += _fe_live;
    _fe_spent += work * float(_fe_live);
}
#endif

#if _FE_IS_FRAGMENT
layout(location = 0) out vec4 _fe_heat;
#endif

#if __VERSION__ >= 430
layout(std430) buffer _FE_BLOCK { uint _fe_records[]; };
#if _FE_TESTS_EARLY
// Writing to a buffer would otherwise run hidden fragments too.
layout(early_fragment_tests) in;
#endif

void _fe_deliver(float result, ivec2 invocation) {
#if _FE_IS_FRAGMENT
#if _FE_TIMES
    // The whole group's time, or groups that an edge cuts short would stand out.
    _fe_spent /= _fe_part();
#endif
    _fe_heat = vec4(_fe_spent, result, 0.0, 0.0);
    ivec2 tile = invocation / max(_FE_SELECT.z, 1);
    int cell = tile.y * _FE_GRID + tile.x;
#else
    int cell = invocation.x / 64 + invocation.y % 4096 * 61;
#endif
    int slots = _FE_IS_ON ? _FE_SELECT.w : 0;
    for (int at = 0; at < slots; at++) {
#if _FE_TIMES
        // Only a group's sum is sure to be positive.
        int sixteenths = int(clamp(_fe_slots[at] * 16.0, -2.0e9, 2.0e9));
        uint low = uint(sixteenths), high = uint(sixteenths >> 31);
#else
        uint low = _fe_slots[at], high = 0u;
#endif
        if (low != 0u) {
            int word = 2 * (cell % (_FE_GRID * _FE_GRID) * slots + at);
            uint before = atomicAdd(_fe_records[word], low);
            high += uint(before + low < before);
            if (high != 0u) atomicAdd(_fe_records[word + 1], high);
        }
    }
}
#else
#if _FE_IS_VERTEX
flat out uvec4 _FE_VERTEX_COUNTS;
#endif

void _fe_deliver(float result, ivec2 invocation) {
    int at = _FE_IS_ON ? max(_FE_SELECT.y, 0) : 0;
    uvec4 four = uvec4(_fe_slots[at], _fe_slots[at + 1], _fe_slots[at + 2], _fe_slots[at + 3]);
#if _FE_IS_FRAGMENT
    _fe_heat = _FE_SELECT.y < 0 ? vec4(_fe_spent) : vec4(four);
#elif _FE_IS_VERTEX
    _FE_VERTEX_COUNTS = four;
#endif
}
#endif
