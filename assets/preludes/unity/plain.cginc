// A pass with no program of its own, such as one that only writes depth.
#pragma vertex plainVertex
#pragma fragment plainFragment
float4 plainVertex(float4 position : POSITION) : SV_POSITION { return UnityObjectToClipPos(position); }
float4 plainFragment() : SV_Target { return 1; }
