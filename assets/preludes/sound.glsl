const float sampleRate = 44100.0;
uniform int _fe_first_sample;
uniform int _fe_sample_stride;

// Of each stride, a pixel takes one sample at random. At even steps, a tone would look like a slower one.
int _fe_sample_at(int index) {
    if (_fe_sample_stride < 2) return _fe_first_sample + index;
    int stride = _fe_first_sample / _fe_sample_stride + index;
    uint hash = uint(stride) * 0x9e3779b1u;
    hash = (hash ^ (hash >> 15)) * 0x85ebca6bu;
    return stride * _fe_sample_stride + int((hash ^ (hash >> 13)) % uint(_fe_sample_stride));
}

// A float holds a sample's number exactly for only six minutes.
float _fe_seconds(int number) {
    int whole = number / 44100;
    return float(whole) + float(number - whole * 44100) / 44100.0;
}
