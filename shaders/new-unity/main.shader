Shader "New" {
    SubShader {
        Tags { "PreviewType" = "Plane" }
        CGPROGRAM
        #pragma surface surf Lambert

        struct Input { float3 worldPos; };

        void surf(Input IN, inout SurfaceOutput o) {
            o.Albedo = float3(0.4, 0.7, 0.3);
        }
        ENDCG
    }
}
