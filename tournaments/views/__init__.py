"""What a person sees. Views take results and return rich renderables or text."""
