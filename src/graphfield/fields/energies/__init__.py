"""What a field is trained to lower. Each Fling method is one energy."""
