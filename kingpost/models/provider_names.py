"""The providers that a model's name may start with, as in LangChain's `init_chat_model`."""

from typing import NamedTuple


class Provider(NamedTuple):
    """`module` is its LangChain package and `extra` the extra of Kingpost that installs it. `otel`
    and `priced_as` are its names to OpenTelemetry and in the price list, where those differ.
    `host` is part of its address."""

    module: str
    extra: str = ""
    otel: str = ""
    priced_as: str = ""
    host: str = ""


_BEDROCK = Provider("langchain_aws", "bedrock", "aws.bedrock", "aws", "bedrock")
_VERTEX = Provider("langchain_google_vertexai", "", "gcp.vertex_ai", "google", "aiplatform.google")

PROVIDERS = {
    "openai": Provider("langchain_openai"),
    "azure_openai": Provider("langchain_openai", "", "azure.ai.openai", "azure", ".openai.azure."),
    "azure_ai": Provider("langchain_azure_ai", "", "azure.ai.inference", "azure", ".ai.azure."),
    "anthropic": Provider("langchain_anthropic", "anthropic", host="api.anthropic.com"),
    "bedrock_converse": _BEDROCK,
    "bedrock": _BEDROCK,
    "anthropic_bedrock": _BEDROCK,
    "bedrock_mantle_anthropic": _BEDROCK,
    "bedrock_mantle_openai": _BEDROCK,
    "google_genai": Provider(
        "langchain_google_genai", "google", "gcp.gemini", "google", "generativelanguage."
    ),
    "google_vertexai": _VERTEX,
    "google_anthropic_vertex": _VERTEX,
    "deepseek": Provider("langchain_deepseek", "deepseek", host="api.deepseek.com"),
    "groq": Provider("langchain_groq", "groq", host="api.groq.com"),
    "mistralai": Provider(
        "langchain_mistralai", "mistral", "mistral_ai", "mistral", "api.mistral."
    ),
    "ollama": Provider("langchain_ollama", "ollama"),
    "openrouter": Provider("langchain_openrouter", "openrouter", host="openrouter.ai"),
    "xai": Provider("langchain_xai", "", "x_ai", "x-ai", "api.x.ai"),
    "ibm": Provider("langchain_ibm", "", "ibm.watsonx.ai"),
    "nvidia": Provider("langchain_nvidia_ai_endpoints"),
    "langsmith": Provider("langchain_openai"),
    "perplexity": Provider("langchain_perplexity", host="api.perplexity.ai"),
    **{
        name: Provider(f"langchain_{name}")
        for name in (
            *("baseten", "cohere", "fireworks", "huggingface"),
            *("litellm", "meta", "together", "upstage"),
        )
    },
}


def split(name: str) -> tuple[str, str]:
    """The provider, or "", and the model. "qwen3:8b" is all model."""
    prefix, _, model = name.partition(":")
    return (prefix, model) if model and prefix in PROVIDERS else ("", name)


def of_class(kind: type) -> str:
    """The provider whose package a LangChain model's class comes from, or ""."""
    for base in kind.__mro__:
        if base.__name__ == "AzureChatOpenAI":
            return "azure_openai"
        package = base.__module__.partition(".")[0]
        if found := [name for name, about in PROVIDERS.items() if about.module == package]:
            return found[0]
    return ""


def at_host(host: str) -> str:
    """The provider that serves OpenAI's protocol at a host, taken to be OpenAI if unknown."""
    return next((name for name, p in PROVIDERS.items() if p.host and p.host in host), "openai")
