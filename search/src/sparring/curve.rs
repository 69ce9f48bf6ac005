//! Values that change with the rating.

/// A value by rating, in a straight line from each point to the next.
pub type Curve<const N: usize> = [(u32, f32); N];

pub fn at<const N: usize>(curve: &Curve<N>, rating: u32) -> f32 {
    let next = curve.partition_point(|&(point, _)| point < rating).clamp(1, N - 1);
    let ((low, from), (high, to)) = (curve[next - 1], curve[next]);
    from + (to - from) * (rating.clamp(low, high) - low) as f32 / (high - low) as f32
}
